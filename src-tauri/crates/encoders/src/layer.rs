//! A layer of BERT or of DeBERTa. They differ only in how they attend.

use crate::{
    Result,
    attention::Attention,
    checkpoint::Checkpoint,
    config::{Activation, Config},
    linear::{Bytes, Linear},
    rows::{Norm, Rows},
};

#[derive(Debug)]
pub(crate) struct Layer {
    pub query: Linear,
    pub key: Linear,
    value: Linear,
    heads: usize,
    attention_output: Linear,
    attention_norm: Norm,
    intermediate: Linear,
    output: Linear,
    output_norm: Norm,
}

impl Layer {
    /// `suffix` ends the family's names for the query, the key and the value.
    pub fn load(file: &Checkpoint, config: &Config, index: usize, suffix: &str) -> Result<Self> {
        let linear = |name: &str| file.linear(&format!("encoder.layer.{index}.{name}"));
        let norm = |name| file.norm(&format!("encoder.layer.{index}.{name}.LayerNorm"), config);
        let projection = |name| linear(&format!("attention.self.{name}{suffix}"));
        Ok(Self {
            query: projection("query")?,
            key: projection("key")?,
            value: projection("value")?,
            heads: config.num_attention_heads,
            attention_output: linear("attention.output.dense")?,
            attention_norm: norm("attention.output")?,
            intermediate: linear("intermediate.dense")?,
            output: linear("output.dense")?,
            output_norm: norm("output")?,
        })
    }

    /// The next state of each token, or of `only_first`, which is all that a classifier reads.
    pub fn next(
        &self,
        x: Rows,
        only_first: bool,
        attend: impl FnOnce(Attention) -> Result<Rows>,
    ) -> Result<Rows> {
        let all = Bytes::from(&x);
        let (keys, values) = (&self.key.of_bytes(&all)?, &self.value.of_bytes(&all)?);
        let x = if only_first { x.first() } else { x };
        let queries = &if only_first { self.query.of(&x) } else { self.query.of_bytes(&all) }?;
        let mixed = attend(Attention { queries, keys, values, heads: self.heads })?;

        let x = self.attention_output.of(&mixed)?.plus(&x).normed(&self.attention_norm);
        let wide = self.intermediate.of(&x)?.activated(Activation::Gelu);
        Ok(self.output.of(&wide)?.plus(&x).normed(&self.output_norm))
    }
}
