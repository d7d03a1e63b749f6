"""Questions for a figure, each on a table from an annual report."""

import re
from dataclasses import dataclass
from pathlib import Path

from .files import Record, json_list

# The first eight digits of the questions' uids.
CHOSEN = """
    94916f79 21ac021b 00a60f91 f9898b19 662a1cd9 c382bfb1 0644b369 9c58a8eb bdb6ca1a d3ebc6d6
    58adf6c4 9e9b0fb5 266458b4 fbeb392a 79f658b0 32cbd9ff 35d602ae a44daafc 7913db38 ab50c5ce
    14381fab c5e6577f c5757bb4 28233ece 33437a5b 4d32a730 699b2f87 8b6a4479 622913bc 5c59c850
    1fe30b3b 0def1f45 c36d505f 096680e3 25c87384 5f282807 f12806ca f6cb9974 eb1ecc18 85deaa69
    bb5be96c 25b47723 d9eba295 9fa0bb46 8c47c1a7 e81574d8 b194279c 716a0054 59f389c8 68ac2c86
    c4920a1b c9126aa2 de3f1580 f8f14779 e28c3066 5a26dda2 af294acf b4aec8a2 44a4d552 8c7f7e5f
"""


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    # In Markdown.
    document: str
    # Without its sign and scale.
    value: float
    needs_arithmetic: bool


def as_markdown(report: Record) -> str:
    header, *body = report["table"]["table"]
    rows = [f"| {' | '.join(row)} |" for row in (header, *body)]
    rows.insert(1, "|---" * len(header) + "|")
    return "\n\n".join([*(it["text"] for it in report["paragraphs"]), "\n".join(rows)])


def question(report: Record, row: Record) -> Question:
    needs_arithmetic = row["answer_type"] == "arithmetic"
    answer = str(row["answer"] if needs_arithmetic else row["answer"][0])
    value = float(re.findall(r"\d*\.?\d+", answer.replace(",", ""))[0])
    return Question(row["uid"][:8], row["question"], as_markdown(report), value, needs_arithmetic)


def questions(data: Path) -> list[Question]:
    reports = json_list(data / "TAT-QA/dataset_raw/tatqa_dataset_dev.json")
    by_id = {row["uid"][:8]: (report, row) for report in reports for row in report["questions"]}
    return [question(*by_id[start]) for start in CHOSEN.split()]
