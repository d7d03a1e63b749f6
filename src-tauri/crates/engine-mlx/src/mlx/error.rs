use carrel_engine::EngineError;
use mlx_rs::error::{AsSliceError, ConversionError, Exception};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the model's {file} can't be read ({cause}). Download the model again")]
    File { file: String, cause: String },
    #[error("the model's {file} has a missing or invalid `{field}`. Download the model again")]
    Field { file: &'static str, field: String },
    #[error("Carrel can't run a model whose {what} is `{value}`. It supports {supported}")]
    Unsupported { what: &'static str, value: String, supported: &'static str },
    #[error("the model's weights file {0} is missing. Download the model again")]
    MissingShard(String),
    #[error("the model's tensor {0} is missing. Download the model again")]
    MissingTensor(String),
    #[error(
        "the model's tensor {0} is not one that its config.json describes. Download the model again"
    )]
    ExtraTensor(String),
    #[error(
        "the model's tensor {name} has the shape {found:?}, and its config.json calls for \
         {expected:?}. Download the model again"
    )]
    Shape { name: String, found: Vec<i32>, expected: Vec<i32> },
    #[error(
        "the model's tensor {name} is of the type {found}, which Carrel can't use there. Use an mlx-community conversion"
    )]
    TensorType { name: String, found: String },
    #[error("the saved state can't be used: {0}")]
    Snapshot(#[from] std::io::Error),
    #[error("the MLX engine was asked to {0}")]
    OutOfTurn(&'static str),
    #[error("MLX failed: {}", .0.what())]
    Mlx(#[from] Exception),
    #[error("MLX failed: {0}")]
    Bytes(#[from] AsSliceError),
    #[error("MLX failed: {0}")]
    Item(#[from] ConversionError),
}

impl Error {
    pub fn file(file: impl Into<String>, cause: impl ToString) -> Self {
        Self::File { file: file.into(), cause: cause.to_string() }
    }
}

impl From<Error> for EngineError {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}
