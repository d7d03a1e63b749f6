//! An encoder's weights, read a tensor at a time so that the file is never in memory whole.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::{Mutex, PoisonError},
};

use carrel_engine::Result;
use half::{f16, slice::HalfFloatSliceExt};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

use super::{layer::Affine, unusable};
use crate::ffi::Parameter;

/// What a model with a classifier puts before the names of its encoder's tensors.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "deberta."];

#[derive(Debug)]
pub(super) struct Checkpoint {
    file: Mutex<File>,
    tensors: Metadata,
    data_start: u64,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, mut length) = (File::open(path).map_err(unusable)?, [0; 8]);
        file.read_exact(&mut length).map_err(unusable)?;
        let mut header = Vec::new();
        (&file).take(u64::from_le_bytes(length)).read_to_end(&mut header).map_err(unusable)?;
        let tensors = serde_json::from_slice(&header).map_err(unusable)?;
        Ok(Self { file: file.into(), tensors, data_start: 8 + header.len() as u64 })
    }

    pub fn affine(&self, name: &str) -> Result<Affine> {
        Ok(Affine {
            weight: self.parameter(&format!("{name}.weight"), true)?,
            bias: self.parameter(&format!("{name}.bias"), false)?,
        })
    }

    /// With `quantize`, a matrix is kept in fewer bits.
    pub fn parameter(&self, name: &str, quantize: bool) -> Result<Parameter> {
        let (tensor, width) = self.tensor(name)?;
        let values = self.values(tensor, 0..tensor.shape.iter().product())?;
        Parameter::new(&values, width, quantize && values.len() > width)
    }

    /// Only those rows of a matrix, in that order.
    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Parameter> {
        let (tensor, width) = self.tensor(name)?;
        let row =
            |&row: &u32| self.values(tensor, row as usize * width..(row as usize + 1) * width);
        Parameter::new(&rows.iter().map(row).collect::<Result<Vec<_>>>()?.concat(), width, false)
    }

    /// With the width of its rows.
    fn tensor(&self, name: &str) -> Result<(&TensorInfo, usize)> {
        let tensor = PREFIXES.iter().find_map(|it| self.tensors.info(&format!("{it}{name}")));
        let tensor = tensor.ok_or_else(|| unusable(format!("it has no {name}")))?;
        Ok((tensor, tensor.shape.last().copied().unwrap_or(1)))
    }

    fn values(&self, tensor: &TensorInfo, wanted: Range<usize>) -> Result<Vec<f32>> {
        let size = tensor.dtype.bitsize() / 8;
        let mut bytes = vec![0; wanted.len() * size];
        let start = self.data_start + (tensor.data_offsets.0 + wanted.start * size) as u64;
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(start)).map_err(unusable)?;
            file.read_exact(&mut bytes).map_err(unusable)?;
        }
        match tensor.dtype {
            Dtype::F32 => Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
            Dtype::F16 => {
                let halves = bytes.as_chunks().0.iter().copied().map(f16::from_le_bytes);
                let mut values = vec![0.0; wanted.len()];
                Vec::from_iter(halves).convert_to_f32_slice(&mut values);
                Ok(values)
            }
            other => Err(unusable(format!("its weights are {other:?}"))),
        }
    }
}
