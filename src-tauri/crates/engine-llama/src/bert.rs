//! BERT encoders, for search, from a folder in the Hugging Face layout.
//!
//! llama.cpp has a BERT of its own, but it gives every token the first segment's embedding, and a
//! reranker tells the question from the passage by their segments.

use std::{fmt::Display, fs, path::Path};

use carrel_engine::{Encode, EngineError, Result, Texts};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use crate::ffi::{Graph, Parameter, Value};

#[derive(Debug, Deserialize)]
struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
}

#[derive(Debug)]
pub struct Bert {
    config: Config,
    tokenizer: Tokenizer,
    words: Parameter,
    positions: Parameter,
    segments: Parameter,
    norm: Affine,
    layers: Vec<Layer>,
    /// A reranker's pooler and classifier.
    head: Option<[Affine; 2]>,
}

#[derive(Debug)]
struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attention_output: Affine,
    attention_norm: Affine,
    intermediate: Affine,
    output: Affine,
    output_norm: Affine,
}

#[derive(Debug)]
struct Affine {
    weight: Parameter,
    bias: Parameter,
}

impl Affine {
    fn linear<'a>(&'a self, x: Value<'a>) -> Value<'a> {
        x.linear(&self.weight, &self.bias)
    }

    fn norm<'a>(&'a self, x: Value<'a>, config: &Config) -> Value<'a> {
        x.layer_norm(&self.weight, &self.bias, config.layer_norm_eps)
    }
}

impl Layer {
    /// The next state of `wanted`, which is all of `x` or its first rows.
    fn forward<'a>(&'a self, x: Value<'a>, wanted: Value<'a>, config: &Config) -> Value<'a> {
        let (keys, values) = (self.key.linear(x), self.value.linear(x));
        let mixed = self.query.linear(wanted).attend(keys, values, config.num_attention_heads);
        let x = self.attention_norm.norm(self.attention_output.linear(mixed).plus(wanted), config);
        self.output_norm
            .norm(self.output.linear(self.intermediate.linear(x).gelu()).plus(x), config)
    }
}

impl Encode for Bert {
    fn load(folder: &Path) -> Result<Self> {
        let read = |name| fs::read(folder.join(name)).map_err(unusable);
        let config: Config = serde_json::from_slice(&read("config.json")?).map_err(unusable)?;
        let mut tokenizer = Tokenizer::from_bytes(read("tokenizer.json")?).map_err(unusable)?;
        let limit =
            TruncationParams { max_length: config.max_position_embeddings, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(limit)).map_err(unusable)?;
        // A document's "[SEP]" is text.
        tokenizer.set_encode_special_tokens(true);

        let bytes = read("model.safetensors")?;
        let file = Checkpoint(SafeTensors::deserialize(&bytes).map_err(unusable)?);
        let layer = |index| {
            let part = |name| file.affine(&format!("encoder.layer.{index}.{name}"));
            Ok(Layer {
                query: part("attention.self.query")?,
                key: part("attention.self.key")?,
                value: part("attention.self.value")?,
                attention_output: part("attention.output.dense")?,
                attention_norm: part("attention.output.LayerNorm")?,
                intermediate: part("intermediate.dense")?,
                output: part("output.dense")?,
                output_norm: part("output.LayerNorm")?,
            })
        };
        let head = || Some([file.affine("pooler.dense").ok()?, file.affine("classifier").ok()?]);

        Ok(Self {
            words: file.parameter("embeddings.word_embeddings.weight", true)?,
            positions: file.parameter("embeddings.position_embeddings.weight", false)?,
            segments: file.parameter("embeddings.token_type_embeddings.weight", false)?,
            norm: file.affine("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            head: head(),
            config,
            tokenizer,
        })
    }

    fn encode(&self, texts: &Texts) -> Result<Vec<f32>> {
        let (tokens, head) = match (texts, &self.head) {
            (Texts::One(text), _) => (self.tokenizer.encode_fast(&**text, true), None),
            (Texts::Pair(a, b), Some(head)) => {
                (self.tokenizer.encode_fast((&**a, &**b), true), Some(head))
            }
            (Texts::Pair(..), None) => return Err(unusable("it is no reranker")),
        };
        let tokens = tokens.map_err(unusable)?;

        let graph = Graph::new()?;
        let embedded = graph
            .rows(&self.words, tokens.get_ids().into())
            .plus(graph.rows(&self.positions, (0..tokens.len() as u32).collect()))
            .plus(graph.rows(&self.segments, tokens.get_type_ids().into()));
        let mut x = self.norm.norm(embedded, &self.config);
        for (index, layer) in self.layers.iter().enumerate() {
            // A classifier reads only the first token.
            let is_classified = head.is_some() && index + 1 == self.layers.len();
            x = layer.forward(x, if is_classified { x.first_row() } else { x }, &self.config);
        }
        match head {
            Some([pooler, classifier]) => classifier.linear(pooler.linear(x).tanh()).compute(),
            None => Ok(mean_direction(&x.compute()?, tokens.len())),
        }
    }
}

/// The mean of so many rows, scaled to length one.
fn mean_direction(values: &[f32], rows: usize) -> Vec<f32> {
    let mut sum = vec![0.0; values.len() / rows];
    for row in values.chunks_exact(sum.len()) {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    sum.into_iter().map(|value| value / length).collect()
}

struct Checkpoint<'a>(SafeTensors<'a>);

impl Checkpoint<'_> {
    fn affine(&self, name: &str) -> Result<Affine> {
        Ok(Affine {
            weight: self.parameter(&format!("{name}.weight"), true)?,
            bias: self.parameter(&format!("{name}.bias"), false)?,
        })
    }

    /// With `quantize`, a matrix is kept in fewer bits.
    fn parameter(&self, name: &str, quantize: bool) -> Result<Parameter> {
        let tensor = self.0.tensor(name).or_else(|_| self.0.tensor(&format!("bert.{name}")));
        let tensor = tensor.ok().filter(|tensor| tensor.dtype() == Dtype::F32);
        let tensor =
            tensor.ok_or_else(|| unusable(format!("it has no {name} of 32-bit floats")))?;
        let values: Vec<f32> =
            tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let width = tensor.shape().last().copied().unwrap_or(1);
        Parameter::new(&values, width, quantize && values.len() > width)
    }
}

fn unusable(cause: impl Display) -> EngineError {
    EngineError::Model(cause.to_string())
}
