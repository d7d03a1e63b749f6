//! The feed-forward half of a layer: one gated MLP, or a mixture of them.

use mlx_rs::{
    Array,
    error::Result,
    ops::{self, indexing::TryIndexOp},
};

use super::{
    fused,
    linear::{Linear, SwitchLinear},
    streamed::Streamed,
};
use crate::mlx::{
    error,
    folder::{Config, ExpertsConfig, Module},
};

/// From this many choices of expert on, sorting pays: each expert's weights are then read once.
const SORT_FROM: usize = 64;

#[derive(Debug)]
pub struct Mlp {
    gate_proj: Linear,
    up_proj: Linear,
    down_proj: Linear,
}

impl Mlp {
    pub fn load(module: &Module, config: &Config, width: i32) -> error::Result<Self> {
        let &Config { hidden_size, mlp_bias, .. } = config;
        Ok(Self {
            gate_proj: Linear::load(&module.at("gate_proj"), hidden_size, width, mlp_bias)?,
            up_proj: Linear::load(&module.at("up_proj"), hidden_size, width, mlp_bias)?,
            down_proj: Linear::load(&module.at("down_proj"), width, hidden_size, mlp_bias)?,
        })
    }

    pub fn of([gate_proj, up_proj, down_proj]: [Linear; 3]) -> Self {
        Self { gate_proj, up_proj, down_proj }
    }

    pub fn forward(&self, x: &Array) -> Result<Array> {
        self.down_proj
            .forward(&fused::swiglu(&self.gate_proj.forward(x)?, &self.up_proj.forward(x)?)?)
    }
}

#[derive(Debug)]
pub struct Experts {
    /// The router.
    gate: Linear,
    switch_mlp: Switch,
    /// Hybrid models also pass every token through one expert with a gate of its own.
    shared: Option<(Mlp, Linear)>,
    shape: ExpertsConfig,
}

#[derive(Debug)]
enum Switch {
    Resident(SwitchMlp),
    Streamed(Streamed),
}

impl Experts {
    /// With `cache_bytes`, the experts stay on disk, but for that much of them.
    pub fn load(
        module: &Module,
        config: &Config,
        shape: ExpertsConfig,
        cache_bytes: Option<usize>,
    ) -> error::Result<Self> {
        let (hidden, switch) = (config.hidden_size, module.at("switch_mlp"));
        Ok(Self {
            gate: Linear::load(&module.at("gate"), hidden, shape.num_experts, false)?,
            switch_mlp: match cache_bytes {
                None => Switch::Resident(SwitchMlp::load(&switch, hidden, shape)?),
                Some(bytes) => Switch::Streamed(Streamed::load(&switch, hidden, shape, bytes)?),
            },
            shared: match shape.shared_expert_intermediate_size {
                Some(width) => Some((
                    Mlp::load(&module.at("shared_expert"), config, width)?,
                    Linear::load(&module.at("shared_expert_gate"), hidden, 1, false)?,
                )),
                None => None,
            },
            shape,
        })
    }

    pub fn forward(&self, x: &Array) -> Result<Array> {
        let top_k = self.shape.num_experts_per_tok;
        let scores = ops::softmax_axis(self.gate.forward(x)?, -1, true)?;
        let chosen = ops::argpartition_axis(&scores, -top_k, -1)?.try_index((.., -top_k..))?;
        let mut shares = scores.take_along_axis(&chosen, -1)?;
        if self.shape.norm_topk_prob {
            shares = shares.divide(shares.sum_axis(-1, true)?)?;
        }

        let outputs = match &self.switch_mlp {
            Switch::Resident(experts) => experts.forward(x, &chosen)?,
            Switch::Streamed(experts) => experts.forward(x, &chosen)?,
        };
        let y = outputs.multiply(shares.expand_dims(-1)?)?.sum_axis(-2, false)?;
        match &self.shared {
            Some((expert, gate)) => {
                y.add(fused::sigmoid_gate(&gate.forward(x)?, &expert.forward(x)?)?)
            }
            None => Ok(y),
        }
    }
}

#[derive(Debug)]
struct SwitchMlp {
    gate_proj: SwitchLinear,
    up_proj: SwitchLinear,
    down_proj: SwitchLinear,
}

impl SwitchMlp {
    fn load(module: &Module, hidden: i32, shape: ExpertsConfig) -> error::Result<Self> {
        let ExpertsConfig { num_experts, moe_intermediate_size: width, .. } = shape;
        Ok(Self {
            gate_proj: SwitchLinear::load(&module.at("gate_proj"), num_experts, hidden, width)?,
            up_proj: SwitchLinear::load(&module.at("up_proj"), num_experts, hidden, width)?,
            down_proj: SwitchLinear::load(&module.at("down_proj"), num_experts, width, hidden)?,
        })
    }

    /// From `x` and the experts `[tokens, top_k]` to `[tokens, top_k, hidden]`.
    fn forward(&self, x: &Array, chosen: &Array) -> Result<Array> {
        let (tokens, top_k) = (chosen.dim(0), chosen.dim(1));
        let y = if chosen.size() < SORT_FROM {
            self.apply(&x.reshape(&[tokens, 1, 1, -1])?, chosen, false)?
        } else {
            let chosen = chosen.reshape(&[-1])?;
            let order = ops::argsort(&chosen)?;
            let x = x.take_axis(order.floor_divide(Array::from_slice(&[top_k as u32], &[]))?, 0)?;
            self.apply(&x.expand_dims(1)?, &chosen.take(&order)?, true)?
                .take_axis(ops::argsort(&order)?, 0)?
        };
        y.reshape(&[tokens, top_k, -1])
    }

    fn apply(&self, x: &Array, experts: &Array, sorted: bool) -> Result<Array> {
        let gate = self.gate_proj.forward(x, experts, sorted)?;
        let up = self.up_proj.forward(x, experts, sorted)?;
        self.down_proj.forward(&fused::swiglu(&gate, &up)?, experts, sorted)
    }
}
