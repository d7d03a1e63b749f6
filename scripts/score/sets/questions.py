"""Questions on real PDFs, each with the pages that answer it."""

import ast
import json
from dataclasses import dataclass
from pathlib import Path

from .files import json_lines, json_list

# The numbers in FinanceBench's ids.
FINANCEBENCH = """
    382 407 438 476 591 601 603 605 606 684 790 799 1028 1079 1107 1148 1244 1351 1911 1912
    1928 1930 1935 1936 1964 1981 3282 4700 6655 8135
"""
# Positions in MMLongBench-Doc's list of samples, from 0.
MMLONGBENCH = """
    1 7 8 74 75 78 79 80 81 82 96 97 137 138 139 289 290 335 365 366 367 368 370 372 379 383
    384 387 395 471 477 478 479 559 561 625 626 630 632 638 639 699 701 703 899 929 930 934
    945 946 947 965 967 1051 1052 1053 1054 1055 1056
"""


@dataclass(frozen=True)
class Question:
    name: str
    file: Path
    text: str
    answer: str
    # Physical, from 1. A question that has no answer has none.
    pages: frozenset[int]

    def expected(self) -> list[str]:
        """An answer may be a list, in Python's notation."""
        is_list = self.answer.startswith("[")
        return list(map(str, ast.literal_eval(self.answer))) if is_list else [self.answer]


def financebench(data: Path) -> list[Question]:
    clone = data / "financebench"
    rows = json_lines(clone / "data/financebench_open_source.jsonl")
    by_id = {row["financebench_id"]: row for row in rows}
    chosen = [by_id[f"financebench_id_{number:0>5}"] for number in FINANCEBENCH.split()]
    return [
        Question(
            name=row["financebench_id"],
            file=clone / "pdfs" / f"{row['doc_name']}.pdf",
            text=row["question"],
            answer=row["answer"],
            pages=frozenset(place["evidence_page_num"] + 1 for place in row["evidence"]),
        )
        for row in chosen
    ]


def mmlongbench(data: Path) -> list[Question]:
    folder = data / "MMLongBench-Doc/data"
    rows = json_list(folder / "samples.json")
    chosen = {position: rows[int(position)] for position in MMLONGBENCH.split()}
    return [
        Question(
            name=f"mmlongbench {position}",
            file=folder / "documents" / row["doc_id"],
            text=row["question"],
            answer=row["answer"],
            pages=frozenset(
                [] if row["answer"] == "Not answerable" else json.loads(row["evidence_pages"])
            ),
        )
        for position, row in chosen.items()
    ]
