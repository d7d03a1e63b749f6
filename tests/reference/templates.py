"""Renders chats with Qwen's real templates, through transformers and Python's Jinja."""

import itertools
import json
from pathlib import Path

from jinja2 import TemplateError
from transformers.utils.chat_template_utils import render_jinja_template

Turn = dict[str, str]

_SYSTEM = ("system", 'Answer from the documents.\n\n<document name="bail">\n  Loyer : 900 €\n')
_CHATS = [
    [("user", "Hello")],
    [_SYSTEM, ("user", "  What is the rent?\n")],
    [
        _SYSTEM,
        ("user", "租金是多少"),
        ("assistant", "900 € 🏠"),
        ("user", "{{ due }} & {% when %}"),
    ],
    [
        _SYSTEM,
        ("user", "One"),
        ("assistant", "<think>\nWhy?\n</think>\n\n First. "),
        ("user", "Two"),
        ("assistant", ""),
        ("user", "Three"),
        ("assistant", "<think>\n\nHm\n</think>\n\nThird."),
    ],
    [("user", "Run it"), ("assistant", "Done"), ("user", "<tool_response>\n1\n</tool_response>")],
    # Qwen3.5 and later refuse these two.
    [_SYSTEM],
    [_SYSTEM, ("user", "One"), ("system", "Again"), ("user", "Two")],
]


def write_renderings(templates: Path, file: Path) -> None:
    """`text` is null where the template raises an error."""
    chats = [[{"role": role, "content": text} for role, text in chat] for chat in _CHATS]
    settings = list(itertools.product(chats, [False, True], [False, True]))
    originals = [path for path in sorted(templates.glob("qwen*")) if "training" not in path.name]
    renderings = [
        {
            "name": path.stem,
            "source": path.read_text(),
            "cases": [
                {
                    "turns": turns,
                    "open_reply": open_reply,
                    "thinking": thinking,
                    "text": _render(path.read_text(), turns, open_reply, thinking),
                }
                for turns, open_reply, thinking in settings
            ],
        }
        for path in originals
    ]
    file.write_text(json.dumps(renderings))


def _render(source: str, turns: list[Turn], open_reply: bool, thinking: bool) -> str | None:
    try:
        texts, _ = render_jinja_template(
            [turns],
            chat_template=source,
            add_generation_prompt=open_reply,
            enable_thinking=thinking,
        )
    except TemplateError:
        return None
    return texts[0]
