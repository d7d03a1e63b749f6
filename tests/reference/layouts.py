"""Turns weights in mlx-lm's layout back into the layouts in which Qwen publishes them."""

import mlx.core as mx

Weights = dict[str, mx.array]


def separate_experts(weights: Weights) -> Weights:
    """Gives each expert its own tensors."""
    separate: Weights = {}
    for name, tensor in weights.items():
        if ".switch_mlp." not in name:
            separate[name] = tensor
            continue
        for number, expert in enumerate(tensor):
            separate[name.replace("switch_mlp", f"experts.{number}")] = expert
    return separate


def original_qwen3_next(weights: Weights) -> Weights:
    return separate_experts(_original_hybrid(weights))


def original_qwen3_5(weights: Weights) -> Weights:
    """Also joins each expert's gate and up projections, and adds a vision tower."""
    original: Weights = {"model.visual.patch_embed.proj.weight": mx.ones((4, 4))}
    for name, tensor in _original_hybrid(weights).items():
        if name.endswith("switch_mlp.up_proj.weight"):
            continue
        if name.endswith("switch_mlp.gate_proj.weight"):
            up = weights[name.replace("gate_proj", "up_proj")]
            tensor = mx.concatenate([tensor, up], axis=1)
        for converted, published in [
            ("switch_mlp.gate_proj.weight", "experts.gate_up_proj"),
            ("switch_mlp.down_proj.weight", "experts.down_proj"),
            ("language_model.model.", "model.language_model."),
            ("language_model.lm_head.", "lm_head."),
        ]:
            name = name.replace(converted, published)
        original[name] = tensor
    return original


def _original_hybrid(weights: Weights) -> Weights:
    original: Weights = {"mtp.norm.weight": mx.ones(4)}
    for name, tensor in weights.items():
        if name.endswith("conv1d.weight"):
            tensor = tensor.moveaxis(1, 2)
        elif name.endswith("norm.weight") and "linear_attn" not in name:
            tensor = tensor - 1
        original[name] = tensor
    return original
