//! DeBERTa, version 3, as a classifier of two texts.
//!
//! A token carries no position. Instead, each score of the attention adds how the query meets the
//! distance to the key, and how the key meets that distance.

use carrel_engine::Result;

use super::{
    Config,
    checkpoint::Checkpoint,
    layer::{Affine, Layer},
};
use crate::ffi::{Graph, Parameter};

/// Distances in either direction fall into so many buckets. The nearer half has one for each.
const BUCKETS: i32 = 256;
const WORDS: &str = "embeddings.word_embeddings.weight";

#[derive(Debug)]
pub(super) struct Deberta {
    config: Config,
    /// The words' embeddings are over half of the weights, so they stay in the file.
    file: Checkpoint,
    norm: Affine,
    layers: Vec<(Layer, Distances)>,
    pooler: Affine,
    classifier: Affine,
}

/// A layer's query and key for each bucket. They depend on no text.
#[derive(Debug)]
struct Distances {
    queries: Parameter,
    keys: Parameter,
}

impl Deberta {
    pub fn load(file: Checkpoint, config: Config) -> Result<Self> {
        let distances = file.parameter("encoder.rel_embeddings.weight", false)?;
        let distance_norm = file.affine("encoder.LayerNorm")?;
        let project = |projection: &Affine| {
            let (graph, rows) = (Graph::new()?, 2 * BUCKETS as u32);
            let all = distance_norm.norm(graph.rows(&distances, (0..rows).collect()), &config);
            let values = projection.linear(all).compute()?;
            Parameter::new(&values, values.len() / rows as usize, true)
        };
        let layer = |index| {
            let layer = Layer::load(&file, index, "_proj")?;
            let (queries, keys) = (project(&layer.query)?, project(&layer.key)?);
            Ok((layer, Distances { queries, keys }))
        };
        Ok(Self {
            norm: file.affine("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            pooler: file.affine("pooler.dense")?,
            classifier: file.affine("classifier")?,
            config,
            file,
        })
    }

    pub fn classify(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let Self { config, layers, .. } = self;
        let (words, graph) = (self.file.rows(WORDS, tokens)?, Graph::new()?);
        let count = tokens.len() as i32;
        let rising = Vec::from_iter((1 - count..count).map(|it| bucket(it, config)));
        let falling = Vec::from_iter(rising.iter().rev().copied());

        let mut x = self.norm.norm(graph.rows(&words, (0..count as u32).collect()), config);
        for (index, (layer, distances)) in layers.iter().enumerate() {
            let mut mixed = layer.query.linear(x).attend_with_distances(
                [layer.key.linear(x), layer.value.linear(x)],
                graph.rows(&distances.queries, rising.clone()),
                graph.rows(&distances.keys, falling.clone()),
                config.num_attention_heads,
            );
            // The classifier reads only the first token.
            if index + 1 == layers.len() {
                (x, mixed) = (x.first_row(), mixed.first_row());
            }
            x = layer.finish(x, mixed, config);
        }
        self.classifier.linear(self.pooler.linear(x).gelu()).compute()
    }
}

/// The row for a query that stands `distance` after its key. Far buckets widen by a constant factor.
fn bucket(distance: i32, config: &Config) -> u32 {
    let (near, farthest) = (BUCKETS as f32 / 2.0, config.max_position_embeddings as f32 - 1.0);
    let length = distance.abs() as f32;
    let far = near + ((length / near).ln() / (farthest / near).ln() * (near - 1.0)).ceil();
    let steps = if length <= near { length } else { far };
    (BUCKETS + distance.signum() * steps as i32).clamp(0, 2 * BUCKETS - 1) as u32
}
