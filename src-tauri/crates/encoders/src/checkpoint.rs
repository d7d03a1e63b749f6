//! An encoder's weights, read a tensor at a time so that the file is never in memory whole.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::{Mutex, PoisonError},
};

use half::{bf16, f16, slice::HalfFloatSliceExt};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

use crate::{
    Result,
    config::Config,
    linear::Linear,
    rows::{Norm, Rows},
    unusable,
};

/// What a model with a classifier puts before the names of its encoder's tensors.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "deberta."];

#[derive(Debug)]
pub(crate) struct Checkpoint {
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

    pub fn linear(&self, name: &str) -> Result<Linear> {
        Ok(Linear::new(&self.whole(&format!("{name}.weight"))?, self.bias(name)?))
    }

    /// Layers with no bias, whose weights are stored one below the other.
    pub fn linears<const N: usize>(&self, name: &str) -> Result<[Linear; N]> {
        let Rows { values, width } = self.whole(&format!("{name}.weight"))?;
        let size = values.len() / N;
        let part = |at: usize| Rows { values: values[at * size..][..size].into(), width };
        Ok(std::array::from_fn(|at| Linear::new(&part(at), None)))
    }

    pub fn norm(&self, name: &str, config: &Config) -> Result<Norm> {
        let weight = self.whole(&format!("{name}.weight"))?.values;
        Ok(Norm { weight, bias: self.bias(name)?, epsilon: config.layer_norm_eps })
    }

    pub fn whole(&self, name: &str) -> Result<Rows> {
        let (tensor, width) = self.tensor(name)?;
        Ok(Rows { values: self.values(tensor, 0..tensor.shape.iter().product())?, width })
    }

    /// Only those rows of a matrix, in that order. The words' embeddings are over half of an
    /// encoder's weights, so they stay in the file.
    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Rows> {
        let (tensor, width) = self.tensor(name)?;
        let row =
            |&row: &u32| self.values(tensor, row as usize * width..(row as usize + 1) * width);
        Ok(Rows { values: rows.iter().map(row).collect::<Result<Vec<_>>>()?.concat(), width })
    }

    fn bias(&self, name: &str) -> Result<Option<Vec<f32>>> {
        let name = format!("{name}.bias");
        self.tensor(&name).ok().map(|_| Ok(self.whole(&name)?.values)).transpose()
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
        let pairs = bytes.as_chunks().0.iter().copied();
        match tensor.dtype {
            Dtype::F32 => Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
            Dtype::BF16 => Ok(pairs.map(|it| bf16::from_le_bytes(it).to_f32()).collect()),
            Dtype::F16 => {
                let mut values = vec![0.0; wanted.len()];
                Vec::from_iter(pairs.map(f16::from_le_bytes)).convert_to_f32_slice(&mut values);
                Ok(values)
            }
            other => Err(unusable(format!("its weights are {other:?}"))),
        }
    }
}
