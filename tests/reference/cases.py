"""The tiny checkpoints: every family, width of quantization, and layout."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mlx.core as mx
from layouts import Weights, original_qwen3_5, original_qwen3_next, separate_experts

Config = dict[str, Any]

VOCABULARY = 384


@dataclass(frozen=True)
class Case:
    config: Config
    bits: int | None = None
    group_size: int = 64
    mixed_bits: bool = False
    dtype: mx.Dtype = mx.float32
    layout: Callable[[Weights], Weights] = dict
    shards: int = 1


_DENSE: Config = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 5000.0,
    "max_position_embeddings": 8192,
    "tie_word_embeddings": False,
}
_QWEN3: Config = _DENSE | {"head_dim": 32}
_EXPERTS: Config = {
    "num_experts": 6,
    "num_experts_per_tok": 2,
    "moe_intermediate_size": 64,
    "shared_expert_intermediate_size": 128,
    "decoder_sparse_step": 1,
    "mlp_only_layers": [],
}
_HYBRID: Config = _QWEN3 | {
    "num_hidden_layers": 5,
    "full_attention_interval": 4,
    "partial_rotary_factor": 0.25,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "linear_key_head_dim": 32,
    "linear_value_head_dim": 16,
    "linear_conv_kernel_dim": 4,
}
_QWEN3_5: Config = {key: value for key, value in _HYBRID.items() if key != "rope_theta"} | {
    "rope_parameters": {"rope_type": "default", "rope_theta": 7000.0, "partial_rotary_factor": 0.25}
}


def _nested(model_type: str, text: Config) -> Config:
    return {"model_type": model_type, "text_config": text | {"model_type": f"{model_type}_text"}}


FAMILIES: dict[str, Config] = {
    "llama": _DENSE | {"model_type": "llama", "tie_word_embeddings": True},
    "qwen2": _DENSE | {"model_type": "qwen2"},
    "qwen3": _QWEN3 | {"model_type": "qwen3", "tie_word_embeddings": True},
    "qwen3_moe": _QWEN3
    | _EXPERTS
    | {"model_type": "qwen3_moe", "mlp_only_layers": [0], "norm_topk_prob": False},
    "qwen3_next": _HYBRID | _EXPERTS | {"model_type": "qwen3_next", "norm_topk_prob": True},
    "qwen3_5": _nested("qwen3_5", _QWEN3_5 | {"tie_word_embeddings": True}),
    "qwen3_5_moe": _nested("qwen3_5_moe", _QWEN3_5 | _EXPERTS),
}


def _stretched(family: str, kind: str, **more: bool) -> Case:
    scaling = {"rope_type": kind, "factor": 4.0, "original_max_position_embeddings": 64}
    return Case(FAMILIES[family] | {"rope_scaling": scaling} | more)


CASES: dict[str, Case] = {
    **{name: Case(config) for name, config in FAMILIES.items()},
    **{f"{name}-4bit": Case(config, bits=4) for name, config in FAMILIES.items()},
    **{f"qwen3-{n}bit": Case(FAMILIES["qwen3"], bits=n, group_size=32) for n in (2, 3, 5, 6, 8)},
    "qwen3_5_moe-mixed": Case(FAMILIES["qwen3_5_moe"], bits=4, mixed_bits=True),
    "qwen3_5-original": Case(FAMILIES["qwen3_5"], layout=original_qwen3_5),
    "qwen3_5_moe-original": Case(FAMILIES["qwen3_5_moe"], layout=original_qwen3_5),
    "qwen3_next-original": Case(FAMILIES["qwen3_next"], layout=original_qwen3_next),
    "qwen3_moe-original": Case(FAMILIES["qwen3_moe"], layout=separate_experts),
    "qwen3_5-sharded": Case(FAMILIES["qwen3_5"], bits=4, shards=3),
    # Not quantized: on a CPU, MLX sums such products in bf16, too roughly to compare.
    "qwen3_5-bf16": Case(FAMILIES["qwen3_5"], dtype=mx.bfloat16),
    "qwen3_5-f16": Case(FAMILIES["qwen3_5"], bits=4, dtype=mx.float16),
    "llama-rope-linear": _stretched("llama", "linear", attention_bias=True, mlp_bias=True),
    "llama-rope-llama3": _stretched("llama", "llama3"),
    "qwen3-rope-yarn": _stretched("qwen3", "yarn"),
}

# These hold Qwen3's real vocabulary.
# Heads of 64 are the smallest that take Carrel's own attention and 8-bit cache, as Qwen's do.
_FOR_CHAT: Config = {"vocab_size": 151_936, "tie_word_embeddings": True, "head_dim": 64}
# llama.cpp wants DeltaNet's keys and values equally wide.
CHAT = Case(_nested("qwen3_5", _QWEN3_5 | _FOR_CHAT | {"linear_value_head_dim": 32}))
DENSE_CHAT = Case(FAMILIES["qwen3"] | _FOR_CHAT)
