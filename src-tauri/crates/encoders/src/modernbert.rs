//! ModernBERT, as an embedder whose vector is the first token's last state.
//!
//! Positions are rotary. Every few layers attend to the whole text, and the others to a window.

use rayon::prelude::*;

use crate::{
    Result,
    attention::Attention,
    checkpoint::Checkpoint,
    config::{Config, Modern},
    linear::{Bytes, Linear},
    rows::{Norm, Rows},
    unusable,
};

#[derive(Debug)]
pub(crate) struct ModernBert {
    config: Config,
    modern: Modern,
    file: Checkpoint,
    norm: Norm,
    layers: Vec<Layer>,
    final_norm: Norm,
}

#[derive(Debug)]
struct Layer {
    /// The first layer has none: the embeddings have just been normed.
    attention_norm: Option<Norm>,
    query_key_value: [Linear; 3],
    attention_output: Linear,
    mlp_norm: Norm,
    input_and_gate: [Linear; 2],
    output: Linear,
}

/// For each position, the sine and the cosine of each pair of a head's dimensions.
#[derive(Debug)]
struct Rotary(Vec<Vec<(f32, f32)>>);

impl ModernBert {
    pub fn load(file: Checkpoint, config: Config) -> Result<Self> {
        let layer = |index: usize| {
            let name = |part: &str| format!("layers.{index}.{part}");
            let attention_norm = (index > 0).then(|| file.norm(&name("attn_norm"), &config));
            Ok(Layer {
                attention_norm: attention_norm.transpose()?,
                query_key_value: file.linears(&name("attn.Wqkv"))?,
                attention_output: file.linear(&name("attn.Wo"))?,
                mlp_norm: file.norm(&name("mlp_norm"), &config)?,
                input_and_gate: file.linears(&name("mlp.Wi"))?,
                output: file.linear(&name("mlp.Wo"))?,
            })
        };
        Ok(Self {
            modern: config.modern.ok_or(unusable("its config.json lacks a setting"))?,
            norm: file.norm("embeddings.norm", &config)?,
            layers: (0..config.num_hidden_layers)
                .into_par_iter()
                .map(layer)
                .collect::<Result<_>>()?,
            final_norm: file.norm("final_norm", &config)?,
            config,
            file,
        })
    }

    /// Takes the tokens of the text alone.
    pub fn embed(&self, text: &[u32]) -> Result<Vec<f32>> {
        let Self { config, modern, layers, .. } = self;
        let text = &text[..text.len().min(config.longest().saturating_sub(2))];
        let tokens = [&[modern.cls_token_id], text, &[modern.sep_token_id]].concat();
        let mut x = self.file.rows("embeddings.tok_embeddings.weight", &tokens)?.normed(&self.norm);

        let heads = config.num_attention_heads;
        let [global, local] = [modern.global_rope_theta, modern.local_rope_theta]
            .map(|theta| Rotary::new(theta, x.width / heads, tokens.len()));
        for (index, layer) in layers.iter().enumerate() {
            let (rotary, reach) = match index.is_multiple_of(modern.global_attn_every_n_layers) {
                true => (&global, None),
                false => (&local, Some(modern.local_attention / 2)),
            };
            let normed = layer.attention_norm.as_ref().map(|norm| x.clone().normed(norm));
            let normed = Bytes::from(normed.as_ref().unwrap_or(&x));
            let [queries, keys, values] =
                layer.query_key_value.each_ref().map(|it| it.of_bytes(&normed));
            let (mut queries, keys) = (rotary.turned(queries?), rotary.turned(keys?));
            if index + 1 == layers.len() {
                (x, queries) = (x.first(), queries.first());
            }
            let attention = Attention { queries: &queries, keys: &keys, values: &values?, heads };
            x = layer.attention_output.of(&attention.plain(reach)?)?.plus(&x);

            let normed = Bytes::from(&x.clone().normed(&layer.mlp_norm));
            let [input, gate] = layer.input_and_gate.each_ref().map(|it| it.of_bytes(&normed));
            x = layer
                .output
                .of(&input?.activated(modern.hidden_activation).times(&gate?))?
                .plus(&x);
        }
        Ok(x.first().normed(&self.final_norm).values)
    }
}

impl Rotary {
    fn new(theta: f32, head: usize, positions: usize) -> Self {
        let speed = |pair: usize| theta.powf(-2.0 * pair as f32 / head as f32);
        let speeds = Vec::from_iter((0..head / 2).map(speed));
        let angles = |at: usize| speeds.iter().map(|speed| (at as f32 * speed).sin_cos()).collect();
        Self((0..positions).map(angles).collect())
    }

    /// A dimension pairs with the one that is half a head further on.
    fn turned(&self, mut x: Rows) -> Rows {
        for (row, angles) in x.iter_mut().zip(&self.0) {
            for head in row.chunks_exact_mut(2 * angles.len()) {
                let (first, second) = head.split_at_mut(angles.len());
                for ((a, b), (sin, cos)) in first.iter_mut().zip(second).zip(angles) {
                    (*a, *b) = (*a * cos - *b * sin, *b * cos + *a * sin);
                }
            }
        }
        x
    }
}
