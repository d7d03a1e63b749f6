"""Checks a running `carrel serve` with OpenAI's own client. Takes its URL, token and model."""

import sys
from collections.abc import Callable
from functools import partial

import openai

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


def refused(error: type[openai.APIStatusError], cause: str, call: Callable[[], object]) -> None:
    try:
        call()
    except error as raised:
        assert cause in raised.message, raised.message
    else:
        raise AssertionError(f"Not refused: {cause}")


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
