//! Tensors in safetensors files, read in pieces so that memory stays bounded.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    num::NonZero,
    panic,
    path::{Path, PathBuf},
    thread,
};

use half::{bf16, f16};
use safetensors::{Dtype, tensor::Metadata};

use crate::{
    error::{At, ModelError, Result},
    progress::Meter,
};

/// The limit that the format itself sets.
const MAX_HEADER_BYTES: u64 = 100_000_000;
/// About as many values as each core holds at a time. Tests use few, to cross many boundaries.
const PIECE: usize = if cfg!(test) { 1 << 11 } else { 1 << 20 };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Float {
    Bf16,
    F16,
    F32,
}

impl Float {
    pub fn dtype(self) -> Dtype {
        match self {
            Self::Bf16 => Dtype::BF16,
            Self::F16 => Dtype::F16,
            Self::F32 => Dtype::F32,
        }
    }

    pub fn torch_name(self) -> &'static str {
        match self {
            Self::Bf16 => "bfloat16",
            Self::F16 => "float16",
            Self::F32 => "float32",
        }
    }

    /// The nearest value that this type can hold.
    pub fn round(self, value: f32) -> f32 {
        match self {
            Self::Bf16 => bf16::from_f32(value).to_f32(),
            Self::F16 => f16::from_f32(value).to_f32(),
            Self::F32 => value,
        }
    }

    pub fn encode(self, values: &[f32]) -> Vec<u8> {
        let values = values.iter().copied();
        match self {
            Self::Bf16 => values.flat_map(|x| bf16::from_f32(x).to_le_bytes()).collect(),
            Self::F16 => values.flat_map(|x| f16::from_f32(x).to_le_bytes()).collect(),
            Self::F32 => values.flat_map(f32::to_le_bytes).collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let halves = bytes.as_chunks().0.iter().copied();
        match self {
            Self::Bf16 => halves.map(|x| bf16::from_le_bytes(x).to_f32()).collect(),
            Self::F16 => halves.map(|x| f16::from_le_bytes(x).to_f32()).collect(),
            Self::F32 => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Tensor {
    pub name: String,
    pub shape: Vec<usize>,
    dtype: Dtype,
    shard: PathBuf,
    offset: u64,
}

impl Tensor {
    pub fn float(&self) -> Result<Float> {
        match self.dtype {
            Dtype::BF16 => Ok(Float::Bf16),
            Dtype::F16 => Ok(Float::F16),
            Dtype::F32 => Ok(Float::F32),
            other => Err(ModelError::unconvertible(format!("{}, of type {other:?}", self.name))),
        }
    }

    pub fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn bytes(&self) -> u64 {
        (self.elements() * self.dtype.bitsize() / 8) as u64
    }

    /// Some consecutive values, as a flat tensor.
    pub fn run(&self, start: usize, length: usize) -> Self {
        let offset = self.offset + (start * self.dtype.bitsize() / 8) as u64;
        Self { shape: vec![length], offset, ..self.clone() }
    }

    pub fn read(&self) -> Result<Vec<f32>> {
        let mut bytes = vec![0; self.bytes() as usize];
        let mut file = File::open(&self.shard).at(&self.shard)?;
        file.seek(SeekFrom::Start(self.offset)).at(&self.shard)?;
        file.read_exact(&mut bytes).at(&self.shard)?;

        let values = self.float()?.decode(&bytes);
        // `all` would stop early, and so wouldn't be vectorized.
        if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Ok(values);
        }
        let fault = format!("tensor {} holds values that aren't finite", self.name);
        Err(ModelError::corrupt(&self.shard, fault))
    }
}

/// Passes the tensors' values to `encode` in pieces, on every core, and the results to `write` in
/// order. Each piece is a whole number of `unit` values.
pub(crate) fn transcode<T: Send>(
    tensors: &[Tensor],
    unit: usize,
    meter: &mut Meter,
    encode: impl Fn(Vec<f32>) -> T + Sync,
    mut write: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let step = PIECE.next_multiple_of(unit);
    let mut pieces = Vec::new();
    for tensor in tensors {
        let length = tensor.elements();
        pieces.extend((0..length).step_by(step).map(|at| tensor.run(at, step.min(length - at))));
    }
    for round in pieces.chunks(thread::available_parallelism().map_or(1, NonZero::get)) {
        thread::scope(|scope| {
            let jobs: Vec<_> =
                round.iter().map(|it| scope.spawn(|| it.read().map(&encode))).collect();
            jobs.into_iter().zip(round).try_for_each(|(job, piece)| {
                write(job.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?)?;
                meter.advance(piece.bytes())
            })
        })?;
    }
    Ok(())
}

pub(super) fn read_header(shard: &Path) -> Result<Vec<(String, Tensor)>> {
    let corrupt = |fault: String| ModelError::corrupt(shard, fault);
    let mut file = File::open(shard).at(shard)?;
    let length = file.metadata().at(shard)?.len();

    let mut prefix = [0; 8];
    let header_bytes = file.read_exact(&mut prefix).map(|()| u64::from_le_bytes(prefix));
    let header_bytes = header_bytes.ok().filter(|&it| it <= MAX_HEADER_BYTES && it + 8 <= length);
    let header_bytes =
        header_bytes.ok_or_else(|| corrupt("it has no safetensors header".into()))?;
    let mut header = vec![0; header_bytes as usize];
    file.read_exact(&mut header).at(shard)?;
    let metadata: Metadata = serde_json::from_slice(&header)
        .map_err(|error| corrupt(format!("its header can't be read ({error})")))?;

    let data = 8 + header_bytes;
    let expected = data.saturating_add(metadata.data_len() as u64);
    if length < expected {
        return Err(corrupt(format!("it is cut short, at {length} of {expected} bytes")));
    }
    let tensors = metadata.tensors().into_iter().map(|(name, info)| {
        let (shape, offset) = (info.shape.clone(), data + info.data_offsets.0 as u64);
        (name.clone(), Tensor { name, shape, dtype: info.dtype, shard: shard.into(), offset })
    });
    Ok(tensors.collect())
}
