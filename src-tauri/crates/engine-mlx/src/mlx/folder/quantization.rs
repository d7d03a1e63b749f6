//! How each matrix is packed, as `config.json` declares it.

use std::collections::HashMap;

use super::{json::Json, layout::standard_name};
use crate::mlx::error::{Error, Result};

/// MLX's affine quantization: each group of weights shares a scale and a bias.
#[derive(Debug, Clone, Copy)]
pub struct Packing {
    pub group_size: i32,
    pub bits: i32,
}

#[derive(Debug, Default)]
pub struct Quantization {
    usual: Option<Packing>,
    by_module: HashMap<String, Packing>,
}

impl Packing {
    fn read(json: &Json) -> Result<Self> {
        let mode = json.or("mode", String::from("affine"))?;
        if mode != "affine" {
            return Err(Error::Unsupported {
                what: "quantization mode",
                value: mode,
                supported: "affine",
            });
        }
        Self { group_size: json.or("group_size", 64)?, bits: json.required("bits")? }.checked()
    }

    fn checked(self) -> Result<Self> {
        let (what, value, supported) = match self {
            Self { bits: 2..=6 | 8, group_size: 32 | 64 | 128 } => return Ok(self),
            Self { bits: 2..=6 | 8, group_size } => {
                ("quantization group size", group_size, "32, 64 and 128")
            }
            Self { bits, .. } => ("number of bits", bits, "2, 3, 4, 5, 6 and 8"),
        };
        Err(Error::Unsupported { what, value: value.to_string(), supported })
    }

    /// The 32-bit words and the groups that a row of `columns` weights takes.
    pub fn row(self, columns: i32) -> (i32, i32) {
        (columns * self.bits / 32, columns / self.group_size)
    }

    /// The packing that gives a row of `columns` weights this many words and groups.
    fn of_row(columns: i32, (words, groups): (i32, i32)) -> Option<Self> {
        let bits = words.checked_mul(32)? / columns;
        Self { bits, group_size: columns.checked_div(groups)? }.checked().ok()
    }
}

impl Quantization {
    pub fn read(config: &Json) -> Result<Self> {
        let Some(json) = config.object("quantization")?.or(config.object("quantization_config")?)
        else {
            return Ok(Self::default());
        };
        if let Some(value) = json.optional("quant_method")? {
            let supported = "MLX's affine quantization, and unquantized weights";
            return Err(Error::Unsupported { what: "quantization method", value, supported });
        }
        let entry =
            |(module, json): (&str, Json)| Ok((standard_name(module), Packing::read(&json)?));
        Ok(Self {
            usual: Some(Packing::read(&json)?),
            by_module: json.objects().map(entry).collect::<Result<_>>()?,
        })
    }

    /// Some conversions list none of their exceptions, so without an entry the stored row decides.
    pub fn packing(&self, module: &str, columns: i32, stored_row: (i32, i32)) -> Result<Packing> {
        let declared = self.by_module.get(module).copied();
        let packing = declared.or_else(|| Packing::of_row(columns, stored_row)).or(self.usual);
        packing.filter(|packing| columns % packing.group_size == 0).ok_or_else(|| Error::Field {
            file: "config.json",
            field: format!("quantization.{module}"),
        })
    }
}
