"""Running the command line on a vault of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Carrel:
    folder: Path
    model: str

    def run(self, *arguments: str | Path) -> Json:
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

    def write(self, *arguments: str | Path) -> Json:
        return self.run(*arguments, "--model", self.model, "--temperature", "0")

    def file(self, name: str, text: str) -> Path:
        """Saves a case's text, so that it can be given as a document."""
        path = self.folder / name
        path.write_text(text, "utf-8")
        return path
