"""Long texts, with the summaries that people wrote of them."""

import json
from dataclasses import dataclass
from pathlib import Path

from .files import json_lines

GOVREPORT_LINES = (1, 4)
MEETINGS = ("education_13", "ES2011b")
STORY = "DUST UNTO DUST"


@dataclass(frozen=True)
class Text:
    name: str
    body: str
    summaries: list[str]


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
