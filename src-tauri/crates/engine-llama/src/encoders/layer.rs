//! A layer of an encoder. The families differ only in how they attend.

use carrel_engine::Result;

use super::{Config, checkpoint::Checkpoint};
use crate::ffi::{Parameter, Value};

#[derive(Debug)]
pub(super) struct Layer {
    pub query: Affine,
    pub key: Affine,
    pub value: Affine,
    attention_output: Affine,
    attention_norm: Affine,
    intermediate: Affine,
    output: Affine,
    output_norm: Affine,
}

#[derive(Debug)]
pub(super) struct Affine {
    pub weight: Parameter,
    pub bias: Parameter,
}

impl Affine {
    pub fn linear<'a>(&'a self, x: Value<'a>) -> Value<'a> {
        x.linear(&self.weight, &self.bias)
    }

    pub fn norm<'a>(&'a self, x: Value<'a>, config: &Config) -> Value<'a> {
        x.layer_norm(&self.weight, &self.bias, config.layer_norm_eps)
    }
}

impl Layer {
    /// `suffix` ends the family's names for the query, the key and the value.
    pub fn load(file: &Checkpoint, index: usize, suffix: &str) -> Result<Self> {
        let part = |name: &str| file.affine(&format!("encoder.layer.{index}.{name}"));
        let projection = |name| part(&format!("attention.self.{name}{suffix}"));
        Ok(Self {
            query: projection("query")?,
            key: projection("key")?,
            value: projection("value")?,
            attention_output: part("attention.output.dense")?,
            attention_norm: part("attention.output.LayerNorm")?,
            intermediate: part("intermediate.dense")?,
            output: part("output.dense")?,
            output_norm: part("output.LayerNorm")?,
        })
    }

    /// The next state of `x`, given what its rows have attended to.
    pub fn finish<'a>(&'a self, x: Value<'a>, mixed: Value<'a>, config: &Config) -> Value<'a> {
        let x = self.attention_norm.norm(self.attention_output.linear(mixed).plus(x), config);
        self.output_norm
            .norm(self.output.linear(self.intermediate.linear(x).gelu()).plus(x), config)
    }
}
