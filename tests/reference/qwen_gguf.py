"""Writes a dense Qwen3.5 checkpoint in mlx-lm's layout as an f32 GGUF file."""

import json
from pathlib import Path

import gguf
import mlx.core as mx
import numpy as np
from cases import Config

_NAMES = {
    "embed_tokens.weight": "token_embd.weight",
    "norm.weight": "output_norm.weight",
    "input_layernorm.weight": "attn_norm.weight",
    "post_attention_layernorm.weight": "post_attention_norm.weight",
    **{f"mlp.{part}_proj.weight": f"ffn_{part}.weight" for part in ("gate", "up", "down")},
    **{f"self_attn.{part}_proj.weight": f"attn_{part}.weight" for part in "qkv"},
    **{f"self_attn.{part}_norm.weight": f"attn_{part}_norm.weight" for part in "qk"},
    "self_attn.o_proj.weight": "attn_output.weight",
    "linear_attn.in_proj_qkv.weight": "attn_qkv.weight",
    "linear_attn.in_proj_z.weight": "attn_gate.weight",
    "linear_attn.in_proj_a.weight": "ssm_alpha.weight",
    "linear_attn.in_proj_b.weight": "ssm_beta.weight",
    "linear_attn.conv1d.weight": "ssm_conv1d.weight",
    "linear_attn.dt_bias": "ssm_dt.bias",
    "linear_attn.A_log": "ssm_a",
    "linear_attn.norm.weight": "ssm_norm.weight",
    "linear_attn.out_proj.weight": "ssm_out.weight",
}


def write_gguf(folder: Path, file: Path) -> None:
    config = json.loads((folder / "config.json").read_text())["text_config"]
    writer = gguf.GGUFWriter(file, "qwen35")
    _add_shape(writer, config)
    add_tokenizer(writer, folder, config["vocab_size"])
    writer.add_chat_template((folder / "chat_template.jinja").read_text())
    for name, tensor in mx.load(str(folder / "model.safetensors")).items():
        name, block = name.removeprefix("language_model.model."), ""
        if name.startswith("layers."):
            _, layer, name = name.split(".", 2)
            block = f"blk.{layer}."
        converted = _convert(_NAMES[name], np.array(tensor), config)
        writer.add_tensor(block + _NAMES[name], np.ascontiguousarray(converted))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: Config) -> None:
    rope = config["rope_parameters"]
    rotated = int(config["head_dim"] * rope["partial_rotary_factor"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(config["head_dim"])
    writer.add_value_length(config["head_dim"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(rope["rope_theta"])
    writer.add_rope_dimension_count(rotated)
    writer.add_rope_dimension_sections([rotated // 2 - 2, 1, 1, 0])
    writer.add_full_attention_interval(config["full_attention_interval"])
    writer.add_ssm_conv_kernel(config["linear_conv_kernel_dim"])
    writer.add_ssm_state_size(config["linear_key_head_dim"])
    writer.add_ssm_group_count(config["linear_num_key_heads"])
    writer.add_ssm_time_step_rank(config["linear_num_value_heads"])
    writer.add_ssm_inner_size(config["linear_num_value_heads"] * config["linear_value_head_dim"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    texts = [f"[PAD{token}]" for token in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for text, token in tokenizer["model"]["vocab"].items():
        texts[token], types[token] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        texts[added["id"]], types[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_list(texts)
    writer.add_token_types(types)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(texts.index("<|im_end|>"))
    writer.add_add_bos_token(False)


def _convert(name: str, tensor: np.ndarray, config: Config) -> np.ndarray:
    key_heads, value_heads = config["linear_num_key_heads"], config["linear_num_value_heads"]

    def tiled(rows: np.ndarray) -> np.ndarray:
        """llama.cpp pairs value heads with key heads 0, 1, 0, 1, and Qwen with 0, 0, 1, 1."""
        grouped = rows.reshape(key_heads, value_heads // key_heads, -1)
        return grouped.swapaxes(0, 1).reshape(rows.shape)

    match name.split(".")[0]:
        case "attn_qkv" | "ssm_conv1d":
            keys, values = np.split(tensor, [2 * key_heads * config["linear_key_head_dim"]])
            return np.concatenate([keys, tiled(values)]).squeeze()
        case "attn_gate" | "ssm_alpha" | "ssm_beta" | "ssm_dt":
            return tiled(tensor)
        case "ssm_a":
            return tiled(-np.exp(tensor))
        case "ssm_out":
            return tiled(tensor.T).T
        case _:
            return tensor
