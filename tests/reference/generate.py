"""Makes all that the tests compare Carrel with. Run by scripts/setup-reference.

Usage: generate.py INPUTS OUTPUT
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import mlx.core as mx
from cases import CASES, CHAT, DENSE_CHAT, VOCABULARY
from checkpoints import continue_greedily, write_checkpoint, write_expected
from huggingface_hub import snapshot_download
from mlx_lm.utils import load_model
from qwen_gguf import write_gguf
from templates import write_renderings
from tokenizers import Tokenizer

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_tiny_tokenizer(real: Path, folder: Path) -> None:
    """Qwen's tokenizer, cut down to its first merges and three markers."""
    tokenizer = json.loads((real / "tokenizer.json").read_text())
    model, markers = tokenizer["model"], tokenizer["added_tokens"][:3]
    words = VOCABULARY - len(markers)
    model["vocab"] = {text: token for text, token in model["vocab"].items() if token < words}
    model["merges"] = [pair for pair in model["merges"] if "".join(pair) in model["vocab"]]
    tokenizer["added_tokens"] = [marker | {"id": words + n} for n, marker in enumerate(markers)]
    config = json.loads((real / "tokenizer_config.json").read_text())
    kept = {key: config[key] for key in ("bos_token", "eos_token", "chat_template")}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "tokenizer_config.json").write_text(json.dumps(kept))


def write_smollm2(inputs: Path, folder: Path) -> None:
    """Links to the real weights, and records their continuation of a prompt in f32."""
    weights = inputs / "smollm2-135m"
    if not (weights / "model.safetensors").exists():
        wanted = ["*config.json", "tokenizer.json", "model.safetensors"]
        snapshot_download(SMOLLM2, local_dir=weights, allow_patterns=wanted)
    shutil.copytree(weights, folder, copy_function=lambda old, new: Path(new).hardlink_to(old))
    model, _ = load_model(folder)
    model.set_dtype(mx.float32)
    prompt = "A lease is a contract between a landlord and"
    tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(prompt).ids
    write_expected(folder, prompt, tokens, continue_greedily(model, tokens, 16)[0])


def main(inputs: Path, output: Path) -> None:
    mx.set_default_device(mx.cpu)
    mx.disable_compile()  # on a CPU it runs a C++ compiler, which is slower than these models
    templates, qwen_tokenizer = inputs / "trl/chat_templates", inputs / "package/models"
    with TemporaryDirectory() as tiny:
        write_tiny_tokenizer(qwen_tokenizer, Path(tiny))
        for name, case in CASES.items():
            write_checkpoint(output / "tiny" / name, case, Path(tiny))

    chat = output / "qwen3_5-chat"
    write_checkpoint(chat, CHAT, qwen_tokenizer)
    shutil.copy(templates / "qwen3_5_think.jinja", chat / "chat_template.jinja")
    write_gguf(chat, output / "qwen3_5-chat.gguf")
    write_checkpoint(output / "qwen3-chat", DENSE_CHAT, qwen_tokenizer)
    write_renderings(templates, output / "templates.json")
    write_smollm2(inputs, output / "smollm2-135m")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
