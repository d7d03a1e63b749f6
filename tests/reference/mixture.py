"""Writes a random Qwen3 mixture of any size, as an MLX folder and as a GGUF file.

The weights are drawn as 4-bit levels, a tensor at a time, so a large one takes little memory.
"""

import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from qwen_gguf import add_tokenizer

EXPERTS, USED = 512, 10
WIDTH, EXPERT_WIDTH, HEADS, KV_HEADS, HEAD = 512, 256, 4, 1, 64
# Enough words that greedy writing doesn't soon fall into a loop, which would need few experts.
VOCABULARY = 16384
# The standard deviation of levels that are spread evenly from -7 to 7.
SPREAD = 4.32

Shape = tuple[int, ...]


def _tensors(layers: int) -> Iterator[tuple[str, str, Shape, float]]:
    """Each one's MLX name, GGUF name, shape, and standard deviation, which is 0 for a norm."""
    usual = WIDTH**-0.5
    yield "model.embed_tokens", "token_embd", (VOCABULARY, WIDTH), 1.0
    yield "model.norm", "output_norm", (WIDTH,), 0
    yield "lm_head", "output", (VOCABULARY, WIDTH), usual
    wide, narrow = (EXPERTS, EXPERT_WIDTH, WIDTH), (EXPERTS, WIDTH, EXPERT_WIDTH)
    for layer in range(layers):
        for mlx, name, shape, deviation in [
            ("input_layernorm", "attn_norm", (WIDTH,), 0),
            ("self_attn.q_proj", "attn_q", (HEADS * HEAD, WIDTH), usual),
            ("self_attn.k_proj", "attn_k", (KV_HEADS * HEAD, WIDTH), usual),
            ("self_attn.v_proj", "attn_v", (KV_HEADS * HEAD, WIDTH), usual),
            ("self_attn.o_proj", "attn_output", (WIDTH, HEADS * HEAD), usual / 2),
            ("self_attn.q_norm", "attn_q_norm", (HEAD,), 0),
            ("self_attn.k_norm", "attn_k_norm", (HEAD,), 0),
            ("post_attention_layernorm", "ffn_norm", (WIDTH,), 0),
            ("mlp.gate", "ffn_gate_inp", (EXPERTS, WIDTH), usual),
            ("mlp.switch_mlp.gate_proj", "ffn_gate_exps", wide, usual),
            ("mlp.switch_mlp.up_proj", "ffn_up_exps", wide, usual),
            ("mlp.switch_mlp.down_proj", "ffn_down_exps", narrow, 2 * usual),
        ]:
            yield f"model.layers.{layer}.{mlx}", f"blk.{layer}.{name}", shape, deviation


def _levels(random: np.random.Generator, count: int) -> np.ndarray:
    """Bytes of two levels from 1 to 15, so that with 8 taken off they average nothing."""
    pairs = [low | high << 4 for low in range(1, 16) for high in range(1, 16)]
    return np.array(pairs, np.uint8)[random.integers(0, len(pairs), count, np.uint8)]


def write_mlx(folder: Path, layers: int, tokenizer: Path) -> None:
    folder.mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(tokenizer / name, folder)
    config = {
        "model_type": "qwen3_moe",
        "vocab_size": VOCABULARY,
        "hidden_size": WIDTH,
        "num_hidden_layers": layers,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "head_dim": HEAD,
        "num_experts": EXPERTS,
        "num_experts_per_tok": USED,
        "moe_intermediate_size": EXPERT_WIDTH,
        "norm_topk_prob": True,
        "max_position_embeddings": 8192,
        "quantization": {"group_size": 64, "bits": 4},
    }
    (folder / "config.json").write_text(json.dumps(config))

    # Each part's name, shape, and the one value that fills it, if it isn't random.
    parts: list[tuple[str, Shape, float | None]] = []
    for name, _, (*rows, row), deviation in _tensors(layers):
        if deviation == 0:
            parts.append((f"{name}.weight", (row,), 1.0))
            continue
        parts.append((f"{name}.weight", (*rows, row // 8), None))
        parts.append((f"{name}.scales", (*rows, row // 64), deviation / SPREAD))
        parts.append((f"{name}.biases", (*rows, row // 64), -8 * deviation / SPREAD))
    header, end = {}, 0
    for name, shape, value in parts:
        dtype, size = ("U32", 4) if value is None else ("F16", 2)
        start, end = end, end + size * math.prod(shape)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}

    random, text = np.random.default_rng(1), json.dumps(header).encode()
    with (folder / "model.safetensors").open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for _, shape, value in parts:
            count = math.prod(shape)
            file.write(_levels(random, 4 * count) if value is None else np.full(count, value, "f2"))


def write_gguf(file: Path, layers: int, tokenizer: Path) -> None:
    writer = gguf.GGUFWriter(file, "qwen3moe")
    writer.add_block_count(layers)
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(USED * EXPERT_WIDTH)
    writer.add_expert_feed_forward_length(EXPERT_WIDTH)
    writer.add_expert_count(EXPERTS)
    writer.add_expert_used_count(USED)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(KV_HEADS)
    writer.add_key_length(HEAD)
    writer.add_value_length(HEAD)
    writer.add_layer_norm_rms_eps(1e-6)
    add_tokenizer(writer, tokenizer, VOCABULARY)

    for _, name, shape, deviation in _tensors(layers):
        name, count = f"{name}.weight", math.prod(shape)
        if deviation == 0:
            writer.add_tensor_info(name, shape, np.dtype("f4"), 4 * count)
        else:
            packed, kind = (*shape[:-1], shape[-1] // 32 * 18), gguf.GGMLQuantizationType.Q4_0
            writer.add_tensor_info(name, packed, np.dtype("u1"), math.prod(packed), kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()

    random = np.random.default_rng(1)
    for _, _, shape, deviation in _tensors(layers):
        if deviation == 0:
            writer.write_tensor_data(np.ones(shape, "f4"))
            continue
        blocks = _levels(random, math.prod(shape) // 32 * 18).reshape(-1, 18)
        blocks[:, :2] = np.array([deviation / SPREAD], "f2").view("u1")
        writer.write_tensor_data(blocks)
    writer.close()
