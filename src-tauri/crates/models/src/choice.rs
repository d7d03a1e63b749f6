//! What a user may choose about a model: its engine and its precision.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::ModelError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Llama,
    Mlx,
}

impl Engine {
    pub const ALL: [Self; 2] = [Self::Llama, Self::Mlx];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Llama => Self::Mlx,
            Self::Mlx => Self::Llama,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Llama => "llama",
            Self::Mlx => "mlx",
        })
    }
}

impl FromStr for Engine {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        choose(text, &Self::ALL)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    #[default]
    Q4,
    Q8,
    F16,
    F32,
}

impl Precision {
    pub const ALL: [Self; 4] = [Self::Q4, Self::Q8, Self::F16, Self::F32];

    pub(crate) fn bits(self) -> u8 {
        match self {
            Self::Q4 => 4,
            Self::Q8 => 8,
            Self::F16 => 16,
            Self::F32 => 32,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Q4 => "q4",
            Self::Q8 => "q8",
            Self::F16 => "f16",
            Self::F32 => "f32",
        })
    }
}

impl FromStr for Precision {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        choose(text, &Self::ALL)
    }
}

fn choose<T: Copy + ToString>(text: &str, all: &[T]) -> Result<T, ModelError> {
    let names: Vec<_> = all.iter().map(T::to_string).collect();
    match names.iter().position(|name| name.eq_ignore_ascii_case(text)) {
        Some(index) => Ok(all[index]),
        None => Err(ModelError::BadChoice { given: text.into(), choices: names.join(", ") }),
    }
}
