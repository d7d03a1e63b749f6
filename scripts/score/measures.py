"""Comparing a reply's words with the expected ones."""

import re
import unicodedata
from collections import Counter

LONGEST_ANSWER = 150
SHARE_NEEDED = 0.8
SPELLED = "zero one two three four five six seven eight nine ten eleven twelve"
AS_DIGITS = {word: str(number) for number, word in enumerate(SPELLED.split())}


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def words(text: str) -> list[str]:
    """Its words in lower case, with each number written in one way.

    >>> words("Seven ﬁles cost $8,980.50, up 3.0%.")
    ['7', 'files', 'cost', '8980.5', 'up', '3']
    """
    plain = re.sub(r"(\d),(?=\d\d\d)", r"\1", folded(text))
    return [
        re.sub(r"\.?0*$", "", decimal) if decimal else AS_DIGITS.get(word, word)
        for decimal, word in re.findall(r"(\d+\.\d+)|(\w+)", plain)
    ]


def is_right(reply: str, expected: list[str]) -> bool:
    """Whether a short reply holds most of the words of each expected item.

    >>> is_right("They are in Delhi and Mumbai.", ["Mumbai", "Delhi"])
    True
    >>> is_right("It is in Delhi.", ["Mumbai", "Delhi"]), is_right("Delhi " * 151, ["Delhi"])
    (False, False)
    """
    said = words(reply)
    items = (set(words(item)) for item in expected)
    return len(said) <= LONGEST_ANSWER and all(
        len(item.intersection(said)) >= SHARE_NEEDED * len(item) for item in items
    )


def is_on(page: str, quote: str) -> bool:
    """Whether the quote stands there, however its lines and words are broken.

    >>> is_on("ninety days of writ-\\nten notice", "written notice"), is_on("a page", "")
    (True, False)
    """
    page, quote = (re.sub(r"\W", "", folded(text)) for text in (page, quote))
    return bool(quote) and quote in page


def rouge(size: int, summary: str, references: list[str]) -> float:
    """The F1 of shared runs of `size` words, against the reference that it is highest for.

    >>> rouge(2, "the roof leaks", ["no rain", "the roof holds"])
    0.5
    """

    def runs(text: str) -> Counter[tuple[str, ...]]:
        each = words(text)
        return Counter(tuple(each[at : at + size]) for at in range(len(each) - size + 1))

    def f1(ours: Counter[tuple[str, ...]], theirs: Counter[tuple[str, ...]]) -> float:
        return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())

    return max(f1(runs(summary), runs(reference)) for reference in references)
