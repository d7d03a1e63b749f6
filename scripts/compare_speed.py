#!/usr/bin/env python3
"""Measure Carrel beside stock llama.cpp, with the same GGUF file, prompt and threads.

    scripts/compare_speed.py DOCUMENT [--model ID_OR_FILE] [--only stock|drafting]

The peer is the pinned llama.cpp with its own defaults, built for this machine: see
src-tauri/crates/engine-llama/examples/stock.rs. The prompt is the document's start. Drafting takes
a model with real weights. Run it on an otherwise idle machine, after `scripts/run --version`.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]

WRITTEN_TOKENS = 96
FIRST_QUESTION = "What is this document about?"
DRAFTING_QUESTIONS = (
    "Quote the first paragraph word for word.",
    "Copy out the last paragraph of the document exactly.",
    FIRST_QUESTION,
    "Explain the main idea to a child, in your own simple words.",
    "Suggest three questions for a class to discuss.",
)
ROUNDS = 3
# About 2,000 tokens of English prose.
PROMPT_CHARACTERS = 10_000


@dataclass
class Carrel:
    program: str
    model: str
    home: Path

    def run(self, *arguments: str) -> Json:
        settings = {"CARREL_HOME": str(self.home), "CARREL_PASSPHRASE": "a vault to measure with"}
        command = [self.program, *arguments, "--json"]
        output: Json = json.loads(subprocess.check_output(command, env=os.environ | settings))
        return output

    def generate(self, tokens: int, *arguments: str) -> Json:
        flags = ["--model", self.model, "--engine", "llama", "--temperature", "0"]
        return self.run(*arguments, *flags, "--max-tokens", str(tokens))


def build_stock() -> str:
    script = """source scripts/env.sh; add_mlx_on_linux
        cargo build "${cargo_flags[@]}" --workspace --example stock; echo "$release/examples/stock"
    """
    root = Path(__file__).parent.parent
    return subprocess.check_output(["bash", "-ec", script], cwd=root, text=True).strip()


def run_stock(*command: str) -> tuple[Json, int]:
    """What it printed, and its peak resident memory in bytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        printed = process.stdout.read()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    return json.loads(printed), peak * (1 if os.uname().sysname == "Darwin" else 1024)


def row(what: str, ours: float, theirs: float) -> None:
    print(f"| {what} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |", flush=True)


def beside_stock(carrel: Carrel, stock: str, gguf: str, prompt: Path) -> None:
    threads = carrel.generate(1, "bench", "--contexts", "32")["threads"]
    theirs, their_peak = run_stock(stock, "speed", gguf, str(prompt), str(threads))
    length = str(theirs["tokens"])
    report = carrel.generate(64, "bench", "--contexts", length, "--context", "4096", "--drafts")
    ours = report["rows"][0]
    print(f"The prompt has {length} tokens.\n\n| | Carrel | Stock | Ratio |\n|---|---|---|---|")
    row("Reading, tokens a second", ours["reading_tokens_per_second"], theirs["reading"])
    row("Writing, tokens a second", ours["writing_tokens_per_second"], theirs["writing"])
    row("Peak memory, GB", report["peak_memory_bytes"] / 1e9, their_peak / 1e9)
    print(f"\nA draft of four tokens, by how many are right: {ours['drafts']}")
    distances, _ = run_stock(stock, "logits", gguf, str(prompt), str(threads))
    print(f"The distance of logits from stock's: {distances}")


def quoted_share(answer: str, text: str) -> float:
    """The share of the answer's runs of five words that stand in the text."""
    words, source = answer.split(), " ".join(text.split())
    runs = [" ".join(words[at : at + 5]) for at in range(max(1, len(words) - 4))]
    return sum(run in source for run in runs) / len(runs)


def gain_within(stats: Json) -> float:
    """Drafting's gain against the same run's plain steps, which had the same load around them."""
    seconds = (stats["generated_tokens"] - 1) / stats["tokens_per_second"]
    return float(1 + stats["drafting_saved_ms"] / 1000 / seconds)


def drafting(carrel: Carrel, document: str, text: str) -> None:
    print("\n| Question | Quoted | Drafting, tokens a second | Without | Gain | Within a run |")
    print("|---|---|---|---|---|---|")
    for question in DRAFTING_QUESTIONS:
        ask = ["ask", question, "--doc", document, "--read", "whole"]
        runs = [
            [carrel.generate(WRITTEN_TOKENS, *ask, *flag) for flag in ([], ["--no-draft"])]
            for _ in range(ROUNDS)
        ]
        # Each side's best run: other load on the machine only ever slows one down.
        drafted, plain = (
            max(pair[side]["stats"]["tokens_per_second"] for pair in runs) for side in (0, 1)
        )
        differs = "" if len({r["answer"] for pair in runs for r in pair}) == 1 else " (differs)"
        within = statistics.median(gain_within(pair[0]["stats"]) for pair in runs)
        print(
            f"| {question}{differs} | {quoted_share(runs[0][0]['answer'], text):.0%} "
            f"| {drafted:.1f} | {plain:.1f} | {drafted / plain:.2f} | {within:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("document")
    parser.add_argument("--carrel", default="target/release/carrel")
    parser.add_argument("--stock", help="the peer, if it is built already")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--only", choices=["stock", "drafting"])
    args = parser.parse_args()
    if "CARREL_MODELS" not in os.environ:
        parser.error("set CARREL_MODELS, or the model would be downloaded for this run alone")

    with TemporaryDirectory() as folder:
        carrel = Carrel(args.carrel, args.model, Path(folder, "carrel"))
        pages = carrel.run("extract", args.document)["pages"]
        text = "\n\n".join(page["text"] for page in pages)
        if args.only != "drafting":
            gguf = args.model
            if not Path(gguf).is_file():
                gguf = carrel.run("models", "pull", args.model, "--engine", "llama")["path"]
            prompt = Path(folder, "prompt.txt")
            prompt.write_text(text[:PROMPT_CHARACTERS], "utf-8")
            beside_stock(carrel, args.stock or build_stock(), gguf, prompt)
        if args.only != "stock":
            drafting(carrel, args.document, text)


if __name__ == "__main__":
    main()
