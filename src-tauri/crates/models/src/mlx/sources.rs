//! Finds each of the layout's weights in a checkpoint, whichever tool saved it.

use crate::{
    checkpoint::{Checkpoint, Family, Role, Tensor, Weight},
    error::Result,
};

pub(super) struct Sources<'a> {
    checkpoint: &'a Checkpoint,
    /// Whether this is a hybrid model as its makers saved it. Nothing in the files says so, but
    /// the order of the convolution's axes shows it.
    original_hybrid: bool,
}

impl<'a> Sources<'a> {
    pub fn new(checkpoint: &'a Checkpoint) -> Self {
        let original_hybrid = checkpoint.config.family.is_hybrid()
            && checkpoint.tensors.values().any(|tensor| {
                tensor.name.ends_with(".conv1d.weight") && tensor.shape.last() != Some(&1)
            });
        Self { checkpoint, original_hybrid }
    }

    /// The name that mlx-lm expects.
    pub fn output_name(&self, name: &str) -> String {
        match self.checkpoint.config.family {
            Family::Qwen35 | Family::Qwen35Moe => format!("language_model.{name}"),
            _ => name.into(),
        }
    }

    pub fn is_stored_minus_one(&self, weight: &Weight) -> bool {
        self.original_hybrid && weight.role == Role::Norm
    }

    /// The tensors whose values, one after another, are the weight's.
    pub fn of(&self, weight: &Weight) -> Result<Vec<Tensor>> {
        let whole = |shape: &[usize]| Ok(vec![self.tensor(&weight.name, shape)?.clone()]);
        match (weight.role, weight.shape.as_slice()) {
            // Moving an axis of length one moves no value.
            (Role::Convolution, &[channels, kernel, _]) if self.original_hybrid => {
                whole(&[channels, 1, kernel])
            }
            (Role::Experts, &[count, rows, row]) if self.spelling(&weight.name).is_none() => {
                self.experts(&weight.name, count, [rows, row])
            }
            (_, shape) => whole(shape),
        }
    }

    /// Originals have a tensor for each expert, or from Qwen3.5 on one for all of them, in which
    /// each expert's gate rows are followed by its up rows.
    fn experts(&self, name: &str, count: usize, [rows, row]: [usize; 2]) -> Result<Vec<Tensor>> {
        let (mlp, projection) = name.split_once(".switch_mlp.").unwrap_or_default();
        let fused = format!("{mlp}.experts.gate_up_proj");
        if self.spelling(&fused).is_none() {
            let one = |at| self.tensor(&format!("{mlp}.experts.{at}.{projection}"), &[rows, row]);
            return (0..count).map(|at| one(at).cloned()).collect();
        }
        if projection == "down_proj.weight" {
            let down = self.tensor(&format!("{mlp}.experts.down_proj"), &[count, rows, row])?;
            return Ok(vec![down.clone()]);
        }
        let fused = self.tensor(&fused, &[count, 2 * rows, row])?;
        let half = usize::from(projection == "up_proj.weight");
        Ok((0..count).map(|at| fused.run((2 * at + half) * rows * row, rows * row)).collect())
    }

    fn tensor(&self, name: &str, shape: &[usize]) -> Result<&'a Tensor> {
        self.checkpoint.tensor(self.spelling(name).as_deref().unwrap_or(name), shape)
    }

    fn spelling(&self, name: &str) -> Option<String> {
        let original =
            name.strip_prefix("model.").map(|rest| format!("model.language_model.{rest}"));
        let mut spellings = [self.output_name(name), name.into()].into_iter().chain(original);
        spellings.find(|name| self.checkpoint.tensors.contains_key(name))
    }
}
