"""Checks a running `carrel serve` with OpenAI's own client. Takes its URL, token and model."""

import json
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Literal

import openai
import pydantic

url, token, model = sys.argv[1:]
client = openai.OpenAI(base_url=url, api_key=token, max_retries=0)
messages = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Name three colours."}]},
]
chat = partial(
    client.chat.completions.create, model=model, messages=messages, temperature=0, max_tokens=12
)
complete = partial(client.completions.create, model=model, prompt="One, two, three,", temperature=0)


def post(**body: object) -> Callable[[], object]:
    """Skips the client's own checks, which are slow on a long list."""
    return partial(client.post, "/chat/completions", body=body, cast_to=object)


def refused(error: type[openai.APIStatusError], cause: str, call: Callable[[], object]) -> None:
    try:
        call()
    except error as raised:
        assert cause in raised.message or cause == raised.code, raised.message
    else:
        raise AssertionError(f"Not refused: {cause}")


def written(syntax: str, definition: str) -> dict[str, object]:
    grammar = {"syntax": syntax, "definition": definition}
    return {"response_format": {"type": "grammar", "grammar": grammar}}


def of_schema(schema: object) -> dict[str, object]:
    described = {"name": "reply", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": described}}


class Colour(pydantic.BaseModel):
    name: Literal["red", "green"]
    warm: bool


class Palette(pydantic.BaseModel):
    first: Colour


assert model in [listed.id for listed in client.models.list()]

whole = chat()
text, usage = whole.choices[0].message.content, whole.usage
assert text and usage.total_tokens == usage.prompt_tokens + usage.completion_tokens
*chunks, counts = chat(stream=True, stream_options={"include_usage": True})
assert len(chunks) > 3 and "".join(it.choices[0].delta.content for it in chunks) == text
assert chunks[-1].choices[0].finish_reason == whole.choices[0].finish_reason
assert counts.usage.prompt_tokens == usage.prompt_tokens and not counts.choices
with client.chat.completions.stream(
    model=model, messages=messages, temperature=0, max_tokens=200
) as stream:
    joined = stream.get_final_completion().choices[0].message
    assert joined.role == "assistant" and joined.content.startswith(text)

[choice] = complete(max_tokens=6).choices
assert choice.text.startswith(" four, five") and choice.finish_reason == "length"
assert "".join(it.choices[0].text for it in complete(max_tokens=6, stream=True)) == choice.text
[choice] = complete(stop=[", fi"]).choices
assert (choice.text, choice.finish_reason) == (" four", "stop")

parsed = client.chat.completions.parse(
    model=model, messages=messages, temperature=0, response_format=Palette
)
assert isinstance(parsed.choices[0].message.parsed, Palette)
any_object = {"response_format": {"type": "json_object"}}
[choice] = chat(max_tokens=2, **any_object).choices
assert choice.message.content.startswith("{") and choice.finish_reason == "length"
[choice] = complete(prompt='{"a": 1}\n{"a": 2}\n', extra_body=any_object).choices
assert "a" in json.loads(choice.text) and choice.finish_reason == "stop"
chunks = [it.choices[0] for it in chat(stream=True, **written("regex", "#[0-9a-f]{6}"))]
assert re.fullmatch("#[0-9a-f]{6}", "".join(it.delta.content for it in chunks))
assert chunks[-1].finish_reason == "stop"
assert chat(**written("lark", 'start: "tea" | "oak"')).choices[0].message.content in ["tea", "oak"]
for cause, bad in [
    ("uniqueItems", of_schema({"type": "array", "uniqueItems": True})),
    ("must be a JSON schema", of_schema("an object")),
    ("unclosed group", written("regex", "(a")),
    ("regex or lark", written("gbnf", 'root ::= "a"')),
]:
    refused(openai.BadRequestError, cause, partial(chat, stream=True, **bad))

# A client that leaves frees the model for the next.
with complete(max_tokens=2000, stream=True) as left:
    next(left)
assert complete(max_tokens=1).choices[0].text == " four"

stranger = openai.OpenAI(base_url=url, api_key="a guess", max_retries=0)
unsigned = {"extra_headers": {"Authorization": openai.Omit()}}
for call in [stranger.models.list, partial(chat, **unsigned), partial(complete, **unsigned)]:
    refused(openai.AuthenticationError, "token", call)
refused(openai.NotFoundError, "not installed", partial(chat, model="qwen3.5-9b"))
refused(openai.NotFoundError, "not installed", partial(chat, model=sys.argv[0]))
refused(openai.BadRequestError, "context", partial(complete, prompt="word " * 3000, stream=True))
refused(openai.BadRequestError, "`n`", partial(chat, n=2))
refused(openai.BadRequestError, "`messages`", partial(chat, messages=[]))

# What is past a limit is refused, and the server goes on.
hello = {"role": "user", "content": "Hello"}
refused(openai.BadRequestError, "4096 `messages`", post(messages=[hello] * 100_000))
refused(openai.BadRequestError, "context", post(messages=[hello] * 4096))
refused(openai.BadRequestError, "context", partial(complete, prompt="<|im_end|>" * 400_000))
refused(openai.APIStatusError, "request_too_large", partial(complete, prompt="a" * (4 << 20)))
refused(openai.BadRequestError, "64 `stop`", partial(complete, stop=["a"] * 65))
refused(openai.BadRequestError, "256 bytes", partial(complete, stop="a" * 257))
assert complete(max_tokens=1, stop=["a" * 256] * 64).choices[0].text == " four"
