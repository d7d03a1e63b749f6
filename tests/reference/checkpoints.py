"""Writes random checkpoints with mlx-lm, and records what mlx-lm computes from them."""

import copy
import itertools
import json
import shutil
from importlib import import_module
from pathlib import Path

import mlx.core as mx
from cases import Case
from layouts import Weights
from mlx import nn
from mlx.utils import tree_flatten, tree_map_with_path
from mlx_lm.generate import generate_step
from mlx_lm.utils import load_model, quantize_model
from tokenizers import Tokenizer

# Longer than two of DeltaNet's chunks in the tiny vocabulary, and with a run of one token.
PROMPT = (
    "Either party may end this lease with ninety days' notice, given in writing to the address "
    "on the first page. The rent of 1,250 € is due on the first day of each month. "
    "Signed: ______________________________ (the tenant)"
)
GREEDY_TOKENS = 12
# The lead that each greedy token must have, so that no engine's rounding can change it.
MARGIN = 0.01


def write_checkpoint(folder: Path, case: Case, tokenizer: Path) -> None:
    """`tokenizer` is a folder, whose files are copied."""
    shutil.copytree(tokenizer, folder)
    words = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = words.encode(PROMPT).ids
    markers = words.get_added_tokens_decoder()
    for seed in itertools.count():
        _write_weights(folder, case, seed)
        model, _ = load_model(folder)
        greedy, margin = continue_greedily(model, tokens, GREEDY_TOKENS)
        if margin > MARGIN and len(set(greedy)) > 2 and not any(t in markers for t in greedy):
            break
    write_expected(folder, PROMPT, tokens, greedy)
    logits = model(mx.array([tokens]))[0].astype(mx.float32)
    if logits.shape[-1] < 1000:
        mx.save_safetensors(str(folder / "expected.safetensors"), {"logits": logits})


def write_expected(folder: Path, prompt: str, tokens: list[int], greedy: list[int]) -> None:
    expected = {"prompt": prompt, "tokens": tokens, "greedy": greedy}
    (folder / "expected.json").write_text(json.dumps(expected))


def continue_greedily(model: nn.Module, prompt: list[int], count: int) -> tuple[list[int], float]:
    """The tokens, and the least lead that any of them had over the runner-up."""
    steps = list(generate_step(mx.array(prompt), model, max_tokens=count))
    pairs = [mx.sort(mx.topk(scores, 2)).tolist() for _, scores in steps]
    return [token for token, _ in steps], min(best - second for second, best in pairs)


def _write_weights(folder: Path, case: Case, seed: int) -> None:
    family = import_module(f"mlx_lm.models.{case.config['model_type']}")
    model = family.Model(family.ModelArgs.from_dict(copy.deepcopy(case.config)))
    mx.random.seed(seed)
    model.update(tree_map_with_path(_random_like, model.parameters()))
    model.set_dtype(case.dtype)
    config = case.config
    if case.bits:
        choose = _mixed_bits if case.mixed_bits else None
        model, config = quantize_model(
            model, config, case.group_size, case.bits, quant_predicate=choose
        )
    (folder / "config.json").write_text(json.dumps(config, indent=2))
    _save(folder, case.layout(dict(tree_flatten(model.parameters()))), case.shards)


def _random_like(name: str, default: mx.array) -> mx.array:
    """No norm weight or bias keeps its default, which would hide a mistake in using it."""
    noise = mx.random.normal(default.shape)
    if name.endswith("A_log"):  # from heads that forget at once to heads that remember it all
        return mx.linspace(-6, 2, default.size) + 0.3 * noise
    if name.endswith("norm.weight"):
        return 1 + 0.3 * noise
    if name.endswith(("dt_bias", "conv1d.weight")):
        return 0.5 * noise
    if name.endswith("bias"):
        return 0.1 * noise
    return noise * default.shape[-1] ** -0.5


def _mixed_bits(path: str, _module: nn.Module) -> bool | dict[str, int]:
    if path.endswith("in_proj_a"):
        return False
    bits = {"gate": 8, "down_proj": 6, "v_proj": 3, "embed_tokens": 8, "in_proj_z": 2}
    name = path.rsplit(".", 1)[-1]
    return {"bits": bits[name], "group_size": 32} if name in bits else True


def _save(folder: Path, weights: Weights, shards: int) -> None:
    if shards == 1:
        mx.save_safetensors(str(folder / "model.safetensors"), weights)
        return
    files = [f"model-{n + 1:05}-of-{shards:05}.safetensors" for n in range(shards)]
    places = dict(zip(weights, itertools.cycle(files)))
    for file in files:
        part = {name: weights[name] for name, place in places.items() if place == file}
        mx.save_safetensors(str(folder / file), part)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
