//! Makes an MLX folder, laid out as mlx-lm's conversions are, from a checkpoint of any family.

mod affine;
mod convert;
mod sources;

pub(crate) use self::convert::convert;
