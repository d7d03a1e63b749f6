//! Hands out tensors by name, each checked against the shape that the model expects.

use std::{cell::RefCell, collections::HashMap, path::Path};

use mlx_rs::{Array, Dtype};

use super::{Config, Packing, Stack, disk::Places, layout, quantization::Quantization, shards};
use crate::mlx::{
    device,
    error::{Error, Result},
};

pub struct Weights<'a> {
    untaken: RefCell<HashMap<String, Array>>,
    taken: RefCell<Vec<Array>>,
    places: Places,
    quantization: &'a Quantization,
    /// The type of activations. A wider tensor would widen all that is computed after it.
    dtype: Dtype,
}

/// The tensors whose names start with one path.
pub struct Module<'a> {
    weights: &'a Weights<'a>,
    path: String,
}

/// Has one row for each output.
#[derive(Debug, Clone)]
pub enum Matrix {
    Plain(Array),
    Packed { weight: Array, scales: Array, biases: Array, packing: Packing },
}

impl Weights<'_> {
    /// Reads from disk what `build` took, and only after every tensor has passed its checks.
    pub fn load<T>(
        folder: &Path,
        config: &Config,
        build: impl FnOnce(&Module) -> Result<T>,
    ) -> Result<T> {
        let (stored, places) = shards::open(folder)?;
        let built = layout::standardize(stored, config).and_then(|tensors| {
            let weights = Weights {
                dtype: activation_type(&tensors)?,
                untaken: RefCell::new(tensors),
                taken: RefCell::default(),
                places,
                quantization: &config.quantization,
            };
            let built = build(&Module { weights: &weights, path: String::new() })?;
            weights.finish().map(|()| built)
        });
        built.map_err(|error| match (&error, shards::missing(folder)) {
            (Error::MissingTensor(_), Some(shard)) => Error::MissingShard(shard),
            _ => error,
        })
    }

    fn finish(self) -> Result<()> {
        let untaken = self.untaken.into_inner().into_keys();
        if let Some(name) = untaken.filter(|name| !name.starts_with("lm_head.")).min() {
            return Err(Error::ExtraTensor(name));
        }
        // One at a time, so that a converted tensor's source is freed before the next is read.
        Ok(self.taken.into_inner().iter().try_for_each(Array::eval)?)
    }
}

fn activation_type(tensors: &HashMap<String, Array>) -> Result<Dtype> {
    let stored = |part| tensors.get(&format!("model.embed_tokens.{part}"));
    let embedding = stored("scales").or_else(|| stored("weight"));
    embedding
        .map(Array::dtype)
        .ok_or_else(|| Error::MissingTensor("model.embed_tokens.weight".into()))
}

impl Module<'_> {
    pub fn at(&self, name: &str) -> Self {
        Self { weights: self.weights, path: self.name(name) }
    }

    pub fn dtype(&self) -> Dtype {
        self.weights.dtype
    }

    pub fn has(&self, name: &str) -> bool {
        self.weights.untaken.borrow().contains_key(&self.name(name))
    }

    /// In the type of activations.
    pub fn tensor(&self, name: &str, shape: &[i32]) -> Result<Array> {
        self.take(name, shape, self.dtype())
    }

    /// This module's `weight`, whose unpacked shape is `shape`.
    pub fn matrix(&self, shape: &[i32]) -> Result<Matrix> {
        let (weight, product_type) = (self.peek("weight")?, device::product_type(self.dtype()));
        let (&[ref rows @ .., columns], Dtype::Uint32) = (shape, weight.dtype()) else {
            let of_experts = shape.len() > 2;
            let dtype = if of_experts { product_type } else { self.dtype() };
            return self.take("weight", shape, dtype).map(Matrix::Plain);
        };
        let last = |tensor: &Array| tensor.shape().last().copied().unwrap_or(0);
        let stored_row = (last(&weight), last(&self.peek("scales")?));
        let packing = self.weights.quantization.packing(&self.path, columns, stored_row)?;
        let (words, groups) = packing.row(columns);
        let by_group = |name| self.take(name, &[rows, &[groups]].concat(), product_type);
        Ok(Matrix::Packed {
            weight: self.take("weight", &[rows, &[words]].concat(), Dtype::Uint32)?,
            scales: by_group("scales")?,
            biases: by_group("biases")?,
            packing,
        })
    }

    /// Checks stacked experts as [`matrix`](Self::matrix) does, and leaves them unread.
    pub fn stack_on_disk(&self, shape: &[i32]) -> Result<Stack> {
        let before = self.weights.taken.borrow().len();
        let checked = self.matrix(shape)?;
        self.weights.taken.borrow_mut().truncate(before);
        Stack::locate(&self.weights.places, &self.path, &checked)
    }

    pub fn take(&self, name: &str, shape: &[i32], dtype: Dtype) -> Result<Array> {
        let (tensor, name) = (self.peek(name)?, self.name(name));
        let fits = match tensor.dtype() {
            Dtype::Float32 | Dtype::Float16 | Dtype::Bfloat16 => dtype.is_float(),
            stored => stored == Dtype::Uint32 && dtype == stored,
        };
        if !fits {
            return Err(Error::TensorType { name, found: format!("{:?}", tensor.dtype()) });
        }
        if tensor.shape() != shape {
            return Err(Error::Shape {
                name,
                found: tensor.shape().into(),
                expected: shape.into(),
            });
        }
        let tensor = tensor.as_dtype(dtype)?;
        self.weights.untaken.borrow_mut().remove(&name);
        self.weights.taken.borrow_mut().push(tensor.clone());
        Ok(tensor)
    }

    fn peek(&self, name: &str) -> Result<Array> {
        let name = self.name(name);
        self.weights.untaken.borrow().get(&name).cloned().ok_or(Error::MissingTensor(name))
    }

    fn name(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }
}
