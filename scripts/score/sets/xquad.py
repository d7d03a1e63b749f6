"""Questions on documents in other languages."""

import json
from dataclasses import dataclass
from pathlib import Path

from .files import Record

# The last six digits of the ids, by the language of the question and that of the document.
CHOSEN = {
    ("de", "de"): """
        e4c0e2 e8f5d4 e8f0da 625f71 f3d7b1 661575 94dc11 94dae3 7d954a 2daab0 ee2593 8c92ab
        0b637f d76d1f
    """,
    ("en", "de"): "94dae3 e4c13c 94da35 cd6c50 e841fc 0df9e5",
    ("es", "es"): """
        94dae3 e8f0da d76d1f 94da35 2e80aa 2d9676 83216b dd1007 cd6c50 f9c580 0b6648 e8ee04
        f3d7dd 7da298
    """,
    ("en", "es"): "8c92ab 0df0a5 779275 ee2593 367f4f 4781a5",
    ("ru", "ru"): """
        e8f5d4 4dad8d 5ace01 779275 8c93fd 568329 83216b 334e03 94dae3 e8f5e4 2da3e4 661575
        f9c5ae f3d7dd
    """,
    ("en", "ru"): "0df9e5 779413 661575 94c301 2e80aa 164a5a",
    ("zh", "zh"): """
        4784a1 0e01c5 8f72d7 0b66ff 626067 f9c5ae 5aced7 c67a2e 8c946d 94db93 cd6bd6 e4c13c
        0df35b 8f71b1
    """,
    ("en", "zh"): "779275 7d954a 56851d 5ace01 e8dc68 2e9bd8",
    ("ar", "ar"): """
        d76cf5 f3d7dd 0e01c5 6aa76f 8f8261 2daab0 94c26d cd6c50 0b6353 155198 16438c 661575
        0b6648 8c93fd
    """,
    ("en", "ar"): "56851d 99d185 94dc11 0df0a5 0df5c3 367f4f",
}


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    # A paragraph to a page, with form feeds between them.
    document: str
    page: int
    is_across_languages: bool


def paragraphs(data: Path, language: str) -> list[Record]:
    """Those of every other article. Each language has the same ones, in the same order."""
    articles = json.loads((data / f"xquad/xquad.{language}.json").read_text("utf-8"))["data"]
    return [paragraph for article in articles[::2] for paragraph in article["paragraphs"]]


def questions(data: Path) -> list[Question]:
    found = []
    for (asked_in, written_in), ids in CHOSEN.items():
        document = "\f".join(it["context"] for it in paragraphs(data, written_in))
        by_id = {
            question["id"][-6:]: (question["question"], page)
            for page, paragraph in enumerate(paragraphs(data, asked_in), 1)
            for question in paragraph["qas"]
        }
        for end in ids.split():
            text, page = by_id[end]
            name = f"{asked_in}-{written_in}-{end}"
            found.append(Question(name, text, document, page, asked_in != written_in))
    return found
