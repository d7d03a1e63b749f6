"""Score the command line on public data, as docs/quality.md does.

    python3 scripts/score search|answers|summaries DATA [--model ID] [--every N]

DATA is the folder that the sets are cloned into. The program is CARREL_BIN, by default
target/release/carrel, and its models are in CARREL_MODELS. It gets an empty vault of its own.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import cases
from measures import is_on, is_right, rouge

# A case's name, and what it adds to each figure.
Scored = tuple[str, dict[str, float]]

OPENING_WORDS = 300


@dataclass(frozen=True)
class Carrel:
    folder: Path
    model: str

    def run(self, *arguments: str | Path) -> dict[str, Any]:
        """A command that fails ends the scoring, so that a fault never passes for a low score."""
        vault = {"CARREL_HOME": str(self.folder / "data"), "CARREL_PASSPHRASE": "only for scoring"}
        program = os.environ.get("CARREL_BIN", "target/release/carrel")
        ran = subprocess.run(
            [program, *arguments, "--json"],
            env=os.environ | vault,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if ran.returncode != 0:
            sys.exit(f"carrel {arguments[0]} failed: {ran.stderr}")
        return json.loads(ran.stdout)

    def write(self, *arguments: str | Path) -> dict[str, Any]:
        return self.run(*arguments, "--model", self.model, "--temperature", "0")


def distinct(pages: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(pages))


def search(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    questions = [it for it in cases.financebench(data) + cases.mmlongbench(data) if it.pages]
    for question in questions[::every]:
        hits = carrel.run("search", question.text, "--doc", question.file, "--limit", "20")["hits"]
        pages = distinct(hit["page"] for hit in hits)
        places = {"first": pages[:1], "among five": pages[:5]}
        yield question.name, {name: bool(question.pages & set(it)) for name, it in places.items()}


def answers(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    """FinanceBench is left out: its answers are prose, which words alone can't judge."""
    for question in cases.mmlongbench(data)[::every]:
        reply = carrel.write("ask", question.text, "--doc", question.file)
        if not question.pages:
            yield question.name, {"refused": not reply["found"]}
            continue
        pages = [page["text"] for page in carrel.run("extract", question.file)["pages"]]
        quoted = distinct(
            it["page"] for it in reply["citations"] if is_on(pages[it["page"] - 1], it["quote"])
        )
        right = reply["found"] and is_right(reply["answer"], question.expected())
        yield question.name, {"right": right, "cited": bool(question.pages & set(quoted[:3]))}


def summaries(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for text in cases.texts(data)[::every]:
        file = carrel.folder / f"{text.name}.txt"
        file.write_text(text.body, "utf-8")
        reply = carrel.write("summarize", file)
        opening = " ".join(text.body.split()[:OPENING_WORDS])
        scores = {
            f"ROUGE-{size}{of}": rouge(size, summary, text.summaries)
            for of, summary in (("", reply["answer"]), (" of the opening", opening))
            for size in (1, 2)
        }
        (coverage,) = reply["coverage"]
        yield text.name, scores | {"read whole": len(coverage["read"]) == coverage["pages"]}


def main() -> None:
    tasks = {"search": search, "answers": answers, "summaries": summaries}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score every Nth case")
    options = parser.parse_args()
    if "CARREL_MODELS" not in os.environ:
        parser.error("set CARREL_MODELS, or the models would be downloaded again for each run")

    figures: dict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as folder:
        carrel = Carrel(Path(folder), options.model)
        for case, scores in tasks[options.task](carrel, options.data, options.every):
            print(case, *(f"{name} {score:.2g}" for name, score in scores.items()), sep="\t")
            for name, score in scores.items():
                figures[name].append(score)
    print()
    for name, scores in figures.items():
        print(f"{name}: {fmean(scores):.2f} ({sum(scores):.3g} of {len(scores)})")


if __name__ == "__main__":
    main()
