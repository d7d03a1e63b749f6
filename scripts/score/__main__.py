"""Score the command line on public data, as docs/quality.md does.

    python3 scripts/score TASK DATA [--model ID] [--every N]

DATA is the folder that the sets are cloned into. The program is CARREL_BIN, by default
target/release/carrel, and its models are in CARREL_MODELS. It gets an empty vault of its own.
"""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from program import Carrel
from tasks import TASKS


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score every Nth case")
    options = parser.parse_args()
    if "CARREL_MODELS" not in os.environ:
        parser.error("set CARREL_MODELS, or the models would be downloaded again for each run")

    figures: dict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as folder:
        carrel = Carrel(Path(folder), options.model)
        for case, scores in TASKS[options.task](carrel, options.data, options.every):
            print(case, *(f"{name} {score:.2g}" for name, score in scores.items()), sep="\t")
            for name, score in scores.items():
                figures[name].append(score)
    print()
    for name, scores in figures.items():
        print(f"{name}: {fmean(scores):.2f} ({sum(scores):.3g} of {len(scores)})")


if __name__ == "__main__":
    main()
