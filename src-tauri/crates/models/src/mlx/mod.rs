//! Makes an MLX folder, laid out as mlx-lm's conversions are, from a checkpoint of any family.

mod affine;
mod convert;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use self::convert::convert;
