//! DeBERTa, version 3, as a classifier of two texts.
//!
//! A token carries no position. Instead, each score of the attention adds how the query meets the
//! distance to the key, and how the key meets that distance.

use rayon::prelude::*;

use crate::{
    Result,
    checkpoint::Checkpoint,
    config::{Activation, Config},
    layer::Layer,
    linear::{Bytes, Linear},
    rows::{Norm, Rows},
};

/// Distances in either direction fall into so many buckets. The nearer half has one for each.
const BUCKETS: isize = 256;

#[derive(Debug)]
pub(crate) struct Deberta {
    config: Config,
    file: Checkpoint,
    norm: Norm,
    /// Each with its query and its key for each bucket, which depend on no text.
    layers: Vec<(Layer, [Rows; 2])>,
    pooler: Linear,
    classifier: Linear,
}

impl Deberta {
    pub fn load(file: Checkpoint, config: Config) -> Result<Self> {
        let distances = file.whole("encoder.rel_embeddings.weight")?;
        let distances = Bytes::from(&distances.normed(&file.norm("encoder.LayerNorm", &config)?));
        let layer = |index| {
            let layer = Layer::load(&file, &config, index, "_proj")?;
            let projected = [layer.query.of_bytes(&distances)?, layer.key.of_bytes(&distances)?];
            Ok((layer, projected))
        };
        Ok(Self {
            norm: file.norm("embeddings.LayerNorm", &config)?,
            layers: (0..config.num_hidden_layers)
                .into_par_iter()
                .map(layer)
                .collect::<Result<_>>()?,
            pooler: file.linear("pooler.dense")?,
            classifier: file.linear("classifier")?,
            config,
            file,
        })
    }

    pub fn classify(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let mut x = self.file.rows("embeddings.word_embeddings.weight", tokens)?.normed(&self.norm);
        for (index, (layer, distances)) in self.layers.iter().enumerate() {
            x = layer.next(x, index + 1 == self.layers.len(), |attention| {
                attention.with_distances(distances.each_ref(), |distance| self.bucket(distance))
            })?;
        }
        Ok(self.classifier.of(&self.pooler.of(&x)?.activated(Activation::Gelu))?.values)
    }

    /// For a query that stands `distance` after its key. Far buckets widen by a constant factor.
    fn bucket(&self, distance: isize) -> usize {
        let near = BUCKETS as f32 / 2.0;
        let farthest = self.config.max_position_embeddings as f32 - 1.0;
        let length = distance.abs() as f32;
        let far = near + ((length / near).ln() / (farthest / near).ln() * (near - 1.0)).ceil();
        let steps = if length <= near { length } else { far };
        (BUCKETS + distance.signum() * steps as isize).clamp(0, 2 * BUCKETS - 1) as usize
    }
}
