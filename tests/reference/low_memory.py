"""Measures low-memory mode on a random mixture with 512 experts a layer. For Linux.

Fails unless each engine keeps within the budget and writes the same tokens as when fully loaded.
With a prompt of 512 tokens or more, it must also read from disk at most a fifth as much for a token
of the prompt as for one that it writes.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import mixture
from tokenizers import Tokenizer

# A shorter prompt shares too few experts between its tokens to save much reading.
LONG_PROMPT = 512


@dataclass
class Run:
    reply: dict[str, Any]
    peak_bytes: int
    disk_bytes: int


@contextmanager
def memory_group(limit: int) -> Iterator[Path | None]:
    """A control group inside our own, if one may be made. It also bounds cached files."""
    lines = Path("/proc/self/cgroup").read_text().splitlines()
    own = dict(line.split(":", 2)[1:] for line in lines)
    mount, setting = ("memory", "memory.limit_in_bytes") if "memory" in own else ("", "memory.max")
    group = Path("/sys/fs/cgroup", mount, own[mount].lstrip("/"), f"carrel-{os.getpid()}")
    try:
        group.mkdir()
        (group / setting).write_text(str(limit))
    except OSError:
        yield None
    else:
        yield group
    finally:
        # A worker takes a moment to follow its parent.
        time.sleep(0.5)
        with suppress(OSError):
            group.rmdir()


def drop_from_cache(model: Path) -> None:
    for file in model.iterdir() if model.is_dir() else [model]:
        with file.open("rb") as opened:
            os.fsync(opened.fileno())
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def field(process: int | str, file: str, name: str) -> int:
    lines = Path(f"/proc/{process}/{file}").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith(name)), 0)


def run(command: list[str], group: Path | None = None) -> Run:
    """Adds up each process's own peak, which is no less than the peak of their sum."""
    enter = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', f"{group}/cgroup.procs"] if group else []
    app = subprocess.Popen(enter + command, stdout=subprocess.PIPE)
    peaks, disk = {}, {}
    while app.poll() is None:
        with suppress(OSError):
            tasks = Path(f"/proc/{app.pid}/task").glob("*/children")
            for worker in [word for task in tasks for word in task.read_text().split()]:
                peaks[worker] = max(peaks.get(worker, 0), field(worker, "status", "VmHWM"))
                with suppress(PermissionError):  # Only root may ask an undumpable process.
                    disk[worker] = field(worker, "io", "read_bytes")
            peaks["app"] = max(peaks.get("app", 0), field(app.pid, "status", "VmHWM"))
        time.sleep(0.01)
    output, _ = app.communicate()
    if app.returncode != 0:
        sys.exit(f"The command failed with status {app.returncode}.")
    return Run(json.loads(output), 1024 * sum(peaks.values()), sum(disk.values()))


def prompt_for(tokenizer: Path, tokens: int) -> str:
    words, text = Tokenizer.from_file(str(tokenizer / "tokenizer.json")), ""
    letters = random.Random(1)
    while len(words.encode(text).ids) < tokens:
        text += letters.choice("abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
    return text


def measure(engine: str, model: Path, prompt: str, options: argparse.Namespace) -> bool:
    size = (model / "model.safetensors" if model.is_dir() else model).stat().st_size
    budget = options.budget * 10**6 if options.budget else size // 10
    command = [options.carrel, "complete", prompt, "--model", str(model), "--engine", engine]
    command += ["--temperature", "0", "--json", "--speed", "override", "--max-tokens"]

    def limited(tokens: int) -> tuple[Run, bool]:
        drop_from_cache(model)
        with memory_group(budget) as group:
            return run([*command, str(tokens), "--memory-budget", str(budget)], group), bool(group)

    whole = run([*command, str(options.tokens)])
    both, grouped = limited(options.tokens)
    stats, same = both.reply["stats"], both.reply["tokens"] == whole.reply["tokens"]
    print(
        f"{engine}: {size / 1e6:.0f} MB of weights, a budget of {budget / 1e6:.0f} MB, a peak of "
        f"{both.peak_bytes / 1e6:.0f} MB ({whole.peak_bytes / 1e6:.0f} MB fully loaded). "
        f"{stats['generated_tokens']} tokens, {'the same' if same else 'NOT the same'}."
    )
    for name, it in [("Low-memory", stats), ("Fully loaded", whole.reply["stats"])]:
        reads, writes = it["prompt_tokens_per_second"], it["tokens_per_second"]
        print(f"  {name}: reads {reads} and writes {writes} tokens a second.")
    fits = same and both.peak_bytes <= budget
    if options.prompt < LONG_PROMPT:
        return fits
    if not (grouped and both.disk_bytes):
        print("  Skipped: bytes from disk. They need root, a memory control group and a disk.")
        return fits
    reading, _ = limited(1)
    per_read = reading.disk_bytes / stats["prompt_tokens"]
    per_written = (both.disk_bytes - reading.disk_bytes) / (stats["generated_tokens"] - 1)
    print(f"  MB from disk a token: {per_read / 1e6:.1f} reading, {per_written / 1e6:.1f} writing.")
    return fits and per_read <= per_written / 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("carrel")
    parser.add_argument("reference", type=Path, help="what scripts/setup-reference prints")
    parser.add_argument("--layers", type=int, default=36, help="of 113 MB each")
    parser.add_argument("--budget", type=int, help="in MB; by default a tenth of the weights")
    parser.add_argument("--prompt", type=int, default=LONG_PROMPT, help="how many tokens to read")
    parser.add_argument("--tokens", type=int, default=24, help="how many to write")
    parser.add_argument("--engines", nargs="+", default=["llama", "mlx"])
    options = parser.parse_args()

    tokenizer, passed = options.reference / "tiny/qwen3_moe", True
    for engine in options.engines:
        # Not in the temporary folder, which may be in memory.
        with TemporaryDirectory(dir=options.reference.parent) as folder:
            os.environ["CARREL_HOME"] = os.environ["CARREL_MODELS"] = folder
            model = Path(folder, "mixture" if engine == "mlx" else "mixture.gguf")
            write = mixture.write_mlx if engine == "mlx" else mixture.write_gguf
            write(model, options.layers, tokenizer)
            passed &= measure(engine, model, prompt_for(tokenizer, options.prompt), options)
    sys.exit(0 if passed else "Low-memory mode missed a target.")


if __name__ == "__main__":
    main()
