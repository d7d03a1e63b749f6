"""The cases that docs/quality.md scores, read from clones of the public sets as they are."""

import ast
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
GOVREPORT_LINES = (1, 4)
MEETINGS = ("education_13", "ES2011b")
STORY = "DUST UNTO DUST"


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


@dataclass(frozen=True)
class Text:
    name: str
    body: str
    summaries: list[str]


def json_lines(file: Path) -> list[Any]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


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
    rows = json.loads((folder / "samples.json").read_text("utf-8"))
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


def reports(data: Path) -> list[Text]:
    rows = json_lines(next((data / "LEval/LEval-data").rglob("gov_report_summ.jsonl")))
    return [
        Text(f"govreport-{line}", rows[line - 1]["input"], rows[line - 1]["outputs"])
        for line in GOVREPORT_LINES
    ]


def meeting(data: Path, name: str) -> Text:
    record = json.loads((data / f"QMSum/data/ALL/test/{name}.json").read_text("utf-8"))
    turns = (f"{turn['speaker']}: {turn['content']}\n" for turn in record["meeting_transcripts"])
    return Text(f"qmsum-{name}", "".join(turns), [record["general_query_list"][0]["answer"]])


def story(data: Path) -> Text:
    rows = json_lines(data / "SQuALITY/data/v1-3/txt/dev.jsonl")
    row = next(row for row in rows if row["document"].lstrip().startswith(STORY))
    # The first question is always "What is the plot of the story?"
    plots = [response["response_text"] for response in row["questions"][0]["responses"]]
    return Text("squality", row["document"], plots)


def texts(data: Path) -> list[Text]:
    return [*reports(data), *(meeting(data, name) for name in MEETINGS), story(data)]
