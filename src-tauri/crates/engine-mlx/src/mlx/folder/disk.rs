//! Where tensors lie in the folder's files, so that one expert can be read without the others.

use std::{collections::HashMap, fs::File, io, os::unix::fs::FileExt, sync::Arc};

use mlx_rs::{Array, Dtype};

use super::{Matrix, Packing};
use crate::mlx::error::{Error, Result};

/// A run of bytes in a file.
#[derive(Debug, Clone)]
pub struct Extent {
    pub file: Arc<File>,
    pub start: u64,
    pub length: usize,
}

impl Extent {
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.length];
        self.file.read_exact_at(&mut bytes, self.start).map(|()| bytes)
    }

    /// One of `count` equal parts.
    fn part(&self, index: usize, count: usize) -> Self {
        let length = self.length / count;
        Self { file: Arc::clone(&self.file), start: self.start + (index * length) as u64, length }
    }
}

/// Each tensor's bytes and stored type, by its standard name.
pub type Places = HashMap<String, (Extent, Dtype)>;

/// One projection of all of a layer's experts, left on disk.
#[derive(Debug)]
pub struct Stack {
    /// The weight, and then its scales and biases if it is packed.
    tensors: Vec<Stacked>,
    packing: Option<Packing>,
}

#[derive(Debug)]
struct Stacked {
    /// One for each expert.
    extents: Vec<Extent>,
    stored: Dtype,
    used: Dtype,
    rows: i32,
}

impl Stack {
    /// `checked` has passed its checks, and is never evaluated. `path` ends `switch_mlp.*_proj`.
    pub(super) fn locate(places: &Places, path: &str, checked: &Matrix) -> Result<Self> {
        let (parts, packing) = match checked {
            Matrix::Plain(weight) => (vec![("weight", weight)], None),
            Matrix::Packed { weight, scales, biases, packing } => {
                (vec![("weight", weight), ("scales", scales), ("biases", biases)], Some(*packing))
            }
        };
        let stacked = |(part, like): (&str, &Array)| {
            let (extents, stored) = find(places, path, part, like.dim(0) as usize)
                .ok_or_else(|| Error::MissingTensor(format!("{path}.{part}")))?;
            Ok(Stacked { extents, stored, used: like.dtype(), rows: like.dim(1) })
        };
        Ok(Self { tensors: parts.into_iter().map(stacked).collect::<Result<_>>()?, packing })
    }

    pub fn extents(&self, expert: usize) -> impl Iterator<Item = &Extent> {
        self.tensors.iter().map(move |tensor| &tensor.extents[expert])
    }

    /// One expert's matrix, from the bytes of its [`extents`](Self::extents). Takes only those.
    pub fn matrix(
        &self,
        bytes: &mut impl Iterator<Item = Vec<u8>>,
    ) -> mlx_rs::error::Result<Matrix> {
        let array = |(tensor, bytes): (&Stacked, Vec<u8>)| {
            let rows = Array::from_slice(&bytes, &[tensor.rows, bytes.len() as i32 / tensor.rows]);
            rows.view_dtype(tensor.stored)?.as_dtype(tensor.used)
        };
        let arrays = self.tensors.iter().zip(bytes).map(array);
        let arrays = arrays.collect::<mlx_rs::error::Result<Vec<_>>>()?;
        let at = |index: usize| arrays[index].clone();
        Ok(match self.packing {
            Some(packing) => {
                Matrix::Packed { weight: at(0), scales: at(1), biases: at(2), packing }
            }
            None => Matrix::Plain(at(0)),
        })
    }
}

/// Looks in each of the layouts that `layout::standardize` accepts.
fn find(places: &Places, path: &str, part: &str, count: usize) -> Option<(Vec<Extent>, Dtype)> {
    let (mlp, projection) = path.split_once(".switch_mlp.")?;
    let cut = |name: String, half: usize, halves: usize| {
        let (whole, dtype) = places.get(&name)?;
        let extent = |expert| whole.part(expert * halves + half, count * halves);
        Some(((0..count).map(extent).collect(), *dtype))
    };
    let joined = || match projection {
        "down_proj" => cut(format!("{mlp}.experts.down_proj"), 0, 1),
        _ => cut(format!("{mlp}.experts.gate_up_proj"), usize::from(projection == "up_proj"), 2),
    };
    let separate = || {
        let place = |expert| places.get(&format!("{mlp}.experts.{expert}.{projection}.{part}"));
        let dtype = place(0)?.1;
        let extent = |expert| place(expert).filter(|it| it.1 == dtype).map(|it| it.0.clone());
        Some(((0..count).map(extent).collect::<Option<_>>()?, dtype))
    };
    cut(format!("{path}.{part}"), 0, 1).or_else(joined).or_else(separate)
}
