//! BERT and RoBERTa.
//!
//! llama.cpp has a BERT of its own, but it gives every token the first segment's embedding, and a
//! reranker tells the question from the passage by their segments.

use carrel_engine::Result;
use tokenizers::Encoding;

use super::{
    Config, Family,
    checkpoint::Checkpoint,
    layer::{Affine, Layer},
    unusable,
};
use crate::ffi::{Graph, Parameter, Value};

#[derive(Debug)]
pub(super) struct Bert {
    config: Config,
    words: Parameter,
    positions: Parameter,
    segments: Parameter,
    norm: Affine,
    layers: Vec<Layer>,
    /// The pooler and the classifier, which an embedder lacks.
    head: Option<[Affine; 2]>,
}

impl Bert {
    pub fn load(file: &Checkpoint, config: Config) -> Result<Self> {
        let [pooler, classifier] = match config.model_type {
            Family::Roberta => ["classifier.dense", "classifier.out_proj"],
            _ => ["pooler.dense", "classifier"],
        };
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(file, index, ""));
        let head = file.affine(pooler).and_then(|pooler| Ok([pooler, file.affine(classifier)?]));
        Ok(Self {
            words: file.parameter("embeddings.word_embeddings.weight", true)?,
            positions: file.parameter("embeddings.position_embeddings.weight", false)?,
            segments: file.parameter("embeddings.token_type_embeddings.weight", false)?,
            norm: file.affine("embeddings.LayerNorm")?,
            layers: layers.collect::<Result<_>>()?,
            head: head.ok(),
            config,
        })
    }

    pub fn embed(&self, tokens: &Encoding) -> Result<Vec<f32>> {
        let graph = Graph::new()?;
        Ok(mean_direction(&self.states(&graph, tokens, false).compute()?, tokens.len()))
    }

    pub fn classify(&self, tokens: &Encoding) -> Result<Vec<f32>> {
        let [pooler, classifier] = self.head.as_ref().ok_or(unusable("it has no classifier"))?;
        let graph = Graph::new()?;
        classifier.linear(pooler.linear(self.states(&graph, tokens, true)).tanh()).compute()
    }

    /// The last layer's output for each token, or for `only_first`, which is all that a classifier reads.
    fn states<'a>(&'a self, graph: &'a Graph, tokens: &Encoding, only_first: bool) -> Value<'a> {
        let Self { config, layers, .. } = self;
        let positions = (config.first_position() as u32..).take(tokens.len());
        let embedded = graph
            .rows(&self.words, tokens.get_ids().into())
            .plus(graph.rows(&self.positions, positions.collect()))
            .plus(graph.rows(&self.segments, tokens.get_type_ids().into()));
        let mut x = self.norm.norm(embedded, config);
        for (index, layer) in layers.iter().enumerate() {
            let wanted = if only_first && index + 1 == layers.len() { x.first_row() } else { x };
            let (keys, values) = (layer.key.linear(x), layer.value.linear(x));
            let mixed = layer.query.linear(wanted).attend(keys, values, config.num_attention_heads);
            x = layer.finish(wanted, mixed, config);
        }
        x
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
