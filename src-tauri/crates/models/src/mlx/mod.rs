use std::path::Path;

use crate::{
    Precision,
    checkpoint::Checkpoint,
    disk::Sealed,
    error::{ModelError, Result},
    progress::Meter,
};

pub(crate) fn convert(
    _: &Checkpoint,
    _: Precision,
    _: &Path,
    _: &mut Meter,
) -> Result<Vec<Sealed>> {
    Err(ModelError::unconvertible("a model for MLX"))
}
