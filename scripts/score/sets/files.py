"""The two ways in which the sets store a list of records."""

import json
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def json_list(file: Path) -> list[Record]:
    return json.loads(file.read_text("utf-8"))


def json_lines(file: Path) -> list[Record]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
