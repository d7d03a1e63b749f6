"""Compares the MLX worker's speed with mlx-lm's, on one model folder and one version of MLX.

The two take turns, and each one's best run counts, because other work only ever slows a run.
"""

import argparse
import itertools
import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import mlx.core as mx
from mlx import nn
from mlx_lm.generate import generate_step
from mlx_lm.utils import load_model
from tokenizers import Tokenizer

# A model goes on with this for as long as it is asked to.
WORDS = "one two three four five six seven eight nine ten"


@dataclass(frozen=True)
class Run:
    tokens: list[int]
    # In tokens a second: up to the first token, and from there to the last.
    reading: float
    writing: float


def run_carrel(carrel: Path, folder: Path, prompt: str, max_tokens: int) -> Run:
    command = [carrel, "complete", prompt, "--engine", "mlx", "--model", folder, "--json"]
    command += ["--temperature", "0", "--max-tokens", str(max_tokens)]
    reply = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    stats = reply["stats"]
    reading = 1000 * stats["prompt_tokens"] / stats["first_token_ms"]
    return Run(reply["tokens"], reading, stats["tokens_per_second"])


def run_mlx_lm(model: nn.Module, prompt: list[int], max_tokens: int) -> Run:
    start = time.perf_counter()
    steps = generate_step(mx.array(prompt), model, max_tokens=max_tokens)
    tokens, times = zip(*((token, time.perf_counter()) for token, _ in steps), strict=True)
    reading = len(prompt) / (times[0] - start)
    return Run(list(tokens), reading, (len(tokens) - 1) / (times[-1] - times[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--carrel", type=Path, default=Path("target/release/carrel"))
    parser.add_argument("--prompt-words", type=int, default=24)
    parser.add_argument("--max-tokens", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    prompt = " ".join(itertools.islice(itertools.cycle(WORDS.split()), options.prompt_words))
    tokens = Tokenizer.from_file(str(options.folder / "tokenizer.json")).encode(prompt).ids
    model, _ = load_model(options.folder)
    ours, theirs = [], []
    for _ in range(options.rounds):
        ours.append(run_carrel(options.carrel, options.folder, prompt, options.max_tokens))
        theirs.append(run_mlx_lm(model, tokens, len(ours[0].tokens)))

    print(f"MLX {mx.__version__}, {len(tokens)} tokens read, {len(ours[0].tokens)} written.")
    print(f"Same tokens: {'yes' if ours[0].tokens == theirs[0].tokens else 'no'}.\n")
    print("| Tokens a second | Carrel | mlx-lm | Ratio |\n|---|---|---|---|")
    for phase in ("reading", "writing"):
        carrel, mlx_lm = (max(getattr(run, phase) for run in runs) for runs in (ours, theirs))
        print(f"| {phase} | {carrel:.2f} | {mlx_lm:.2f} | {carrel / mlx_lm:.0%} |")


if __name__ == "__main__":
    main()
