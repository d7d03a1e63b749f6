#!/usr/bin/env python3
"""Measure Carrel beside Ollama, with the same GGUF file, prompt and threads.

    scripts/compare_speed.py DOCUMENT [--ollama PATH] [--model ID]

DOCUMENT should be English prose of about 4,000 tokens. Ollama runs on loopback, with its cloud
features off and its own temporary folder. Run it on an otherwise idle machine.
"""

from __future__ import annotations

import argparse
import json
import os
import socket
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]

WRITTEN_TOKENS = 96
FIRST_QUESTION = "What is this document about?"
NEW_QUESTION = "Which people or bodies does it name first?"
DRAFTING_QUESTIONS = (
    "Quote the first paragraph word for word.",
    "Copy out the last paragraph of the document exactly.",
    FIRST_QUESTION,
    "Explain the main idea to a child, in your own simple words.",
    "Suggest three questions for a class to discuss.",
)
ROUNDS = 3


@dataclass
class Carrel:
    program: str
    model: str
    home: Path

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        settings = {"CARREL_HOME": str(self.home), "CARREL_PASSPHRASE": "a vault to measure with"}
        command = [self.program, *arguments, "--json"]
        return subprocess.Popen(
            command, env=os.environ | settings, stdout=subprocess.PIPE, text=True
        )

    def run(self, *arguments: str) -> tuple[Json, float]:
        """The result, and the seconds from the process's start until it was printed."""
        started = time.monotonic()
        with self.start(*arguments) as process:
            assert process.stdout
            line, seconds = process.stdout.readline(), time.monotonic() - started
        if process.returncode:
            raise SystemExit(f"carrel {arguments[0]} failed")
        return json.loads(line), seconds

    def generate(self, tokens: int, *arguments: str) -> tuple[Json, float]:
        flags = ["--model", self.model, "--engine", "llama", "--temperature", "0"]
        return self.run(*arguments, *flags, "--max-tokens", str(tokens))


@dataclass
class Ollama:
    program: str
    home: Path
    threads: int

    @contextmanager
    def serving(self) -> Iterator[dict[str, str]]:
        """A new server, and the environment in which to reach it."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_NO_CLOUD": "1",
        }
        quiet = subprocess.DEVNULL
        with subprocess.Popen([self.program, "serve"], env=env, stdout=quiet, stderr=quiet) as up:
            try:
                for _ in range(3000):
                    with socket.socket() as client:
                        if client.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    time.sleep(0.01)
                yield env
            finally:
                up.terminate()

    def create(self, gguf: str) -> None:
        modelfile = self.home / "Modelfile"
        modelfile.write_text(f"FROM {gguf}\n")
        with self.serving() as env:
            command = [self.program, "create", "measured", "-f", str(modelfile)]
            subprocess.run(command, env=env, check=True, capture_output=True)

    def generate(self, prompt: str, tokens: int) -> tuple[Json, float]:
        """The last chunk's figures, and the seconds from the server's start to its first token."""
        options = {"num_thread": self.threads, "num_ctx": 8192, "num_predict": tokens}
        options |= {"temperature": 0, "repeat_penalty": 1}
        body = {"model": "measured", "prompt": prompt, "raw": True, "options": options}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        started = time.monotonic()
        with self.serving() as env:
            url = f"http://{env['OLLAMA_HOST']}/api/generate"
            with direct.open(url, json.dumps(body).encode(), timeout=3600) as stream:
                first, seconds = stream.readline(), time.monotonic() - started
                return json.loads([first, *stream][-1]), seconds


def chatml(text: str, question: str) -> str:
    turns = f"<|im_start|>system\n{text}<|im_end|>\n<|im_start|>user\n{question}<|im_end|>\n"
    return f"{turns}<|im_start|>assistant\n"


def row(what: str, ours: float, theirs: float, gain: float) -> None:
    print(f"| {what} | {ours:.1f} | {theirs:.1f} | {gain:.2f} |", flush=True)


def beside_ollama(carrel: Carrel, ollama: Ollama, document: str, text: str) -> None:
    prompt = chatml(text, "Describe this document in detail.")
    theirs, _ = ollama.generate(prompt, WRITTEN_TOKENS)
    ours = carrel.generate(WRITTEN_TOKENS, "complete", prompt)[0]["stats"]
    print(f"Prompt tokens: {ours['prompt_tokens']} and {theirs['prompt_eval_count']}\n")
    print("| | Carrel | Ollama | Gain |\n|---|---|---|---|")
    for what, key, stage in (
        ("Reading, tokens a second", "prompt_tokens_per_second", "prompt_eval"),
        ("Writing, tokens a second", "tokens_per_second", "eval"),
    ):
        speed = theirs[f"{stage}_count"] / theirs[f"{stage}_duration"] * 1e9
        row(what, ours[key], speed, ours[key] / speed)

    whole = ["--doc", document, "--read", "whole"]
    carrel.generate(WRITTEN_TOKENS, "ask", FIRST_QUESTION, *whole)
    _, their_wait = ollama.generate(chatml(text, NEW_QUESTION), 1)
    _, our_wait = carrel.generate(1, "ask", NEW_QUESTION, *whole)
    row("First token after a restart, seconds", our_wait, their_wait, their_wait / our_wait)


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
            [carrel.generate(WRITTEN_TOKENS, *ask, *flag)[0] for flag in ([], ["--no-draft"])]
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
    parser.add_argument("--ollama", default="ollama")
    parser.add_argument("--carrel", default="target/release/carrel")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--only", choices=["ollama", "drafting"])
    args = parser.parse_args()
    if "CARREL_MODELS" not in os.environ:
        parser.error("set CARREL_MODELS, or the model would be downloaded for this run alone")

    with TemporaryDirectory() as folder:
        carrel = Carrel(args.carrel, args.model, Path(folder, "carrel"))
        gguf = carrel.run("models", "pull", args.model, "--engine", "llama")[0]["path"]
        text = "\n\n".join(
            page["text"] for page in carrel.run("extract", args.document)[0]["pages"]
        )
        if args.only != "drafting":
            threads = carrel.generate(1, "bench", "--contexts", "32")[0]["threads"]
            ollama = Ollama(args.ollama, Path(folder), threads)
            ollama.create(gguf)
            beside_ollama(carrel, ollama, args.document, text)
        if args.only != "ollama":
            drafting(carrel, args.document, text)


if __name__ == "__main__":
    main()
