//! BERT and RoBERTa.

use rayon::prelude::*;
use tokenizers::Encoding;

use crate::{
    Result,
    checkpoint::Checkpoint,
    config::{Config, Family},
    layer::Layer,
    linear::Linear,
    rows::{Norm, Rows},
    unusable,
};

#[derive(Debug)]
pub(crate) struct Bert {
    config: Config,
    file: Checkpoint,
    norm: Norm,
    layers: Vec<Layer>,
    /// The pooler and the classifier, which an embedder lacks.
    head: Option<[Linear; 2]>,
}

impl Bert {
    pub fn load(file: Checkpoint, config: Config) -> Result<Self> {
        let [pooler, classifier] = match config.model_type {
            Family::Roberta => ["classifier.dense", "classifier.out_proj"],
            _ => ["pooler.dense", "classifier"],
        };
        let layer = |index| Layer::load(&file, &config, index, "");
        let head = file.linear(pooler).and_then(|pooler| Ok([pooler, file.linear(classifier)?]));
        Ok(Self {
            norm: file.norm("embeddings.LayerNorm", &config)?,
            layers: (0..config.num_hidden_layers)
                .into_par_iter()
                .map(layer)
                .collect::<Result<_>>()?,
            head: head.ok(),
            config,
            file,
        })
    }

    /// The sum of the tokens' last states.
    pub fn embed(&self, tokens: &Encoding) -> Result<Vec<f32>> {
        let states = self.states(tokens, false)?;
        Ok((0..states.width).map(|at| states.iter().map(|row| row[at]).sum()).collect())
    }

    pub fn classify(&self, tokens: &Encoding) -> Result<Vec<f32>> {
        let [pooler, classifier] = self.head.as_ref().ok_or(unusable("it has no classifier"))?;
        let mut pooled = pooler.of(&self.states(tokens, true)?)?;
        pooled.values.iter_mut().for_each(|value| *value = value.tanh());
        Ok(classifier.of(&pooled)?.values)
    }

    /// The last layer's output for each token, or for `only_first`.
    fn states(&self, tokens: &Encoding, only_first: bool) -> Result<Rows> {
        let Self { config, file, layers, .. } = self;
        let embed = |kind, ids| file.rows(&format!("embeddings.{kind}_embeddings.weight"), ids);
        let positions = Vec::from_iter((config.first_position() as u32..).take(tokens.len()));
        let mut x = embed("word", tokens.get_ids())?
            .plus(&embed("position", &positions)?)
            .plus(&embed("token_type", tokens.get_type_ids())?)
            .normed(&self.norm);
        for (index, layer) in layers.iter().enumerate() {
            x = layer.next(x, only_first && index + 1 == layers.len(), |it| it.plain(None))?;
        }
        Ok(x)
    }
}
