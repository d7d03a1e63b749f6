"""Comparing a reply's words with the expected ones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import date

LONGEST_ANSWER = 150
SHARE_NEEDED = 0.8
YEARS = frozenset(range(1990, 2031))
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


def gives_figure(reply: str, value: float, among: int) -> bool:
    """Whether the value, to within rounding, is one of at most so many numbers that aren't years.

    >>> gives_figure("It fell by 12.14% in 2019.", 12.1, among=1)
    True
    >>> gives_figure("It was 680, and 774 before.", 680, among=1)
    False
    """
    numbers = {float(word) for word in words(reply) if re.fullmatch(r"[0-9.]+", word)}
    said = numbers - (YEARS - {value})
    rounding = max(0.006, 0.004 * value)
    return len(said) <= among and any(abs(number - value) <= rounding for number in said)


def gives_date(line: str, day: date) -> bool:
    """Whether it has the date in ISO form, or in English words in any order.

    >>> [gives_date(it, date(2018, 12, 9)) for it in ("9th of December, 2018", "December 2018")]
    [True, False]
    """
    parts = (rf"\b0?{day.day}(?!\d)", f"{day:%B}", f"{day.year}")
    return day.isoformat() in line or all(re.search(part, line, re.IGNORECASE) for part in parts)


def is_on(page: str, quote: str) -> bool:
    """Whether the quote stands there, however its lines and words are broken.

    >>> is_on("ninety days of writ-\\nten notice", "written notice"), is_on("a page", "")
    (True, False)
    """
    page, quote = (re.sub(r"\W", "", folded(text)) for text in (page, quote))
    return bool(quote) and quote in page


def f1(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> float:
    """Twice the items that they share, over the items of both.

    >>> f1("aab", "b")
    0.5
    """
    first, second = Counter(ours), Counter(theirs)
    return 2 * (first & second).total() / max(1, first.total() + second.total())


def rouge(size: int, summary: str, references: list[str]) -> float:
    """The F1 of shared runs of `size` words, against the reference that it is highest for.

    >>> rouge(2, "the roof leaks", ["no rain", "the roof holds"])
    0.5
    """

    def runs(text: str) -> list[tuple[str, ...]]:
        each = words(text)
        return [tuple(each[at : at + size]) for at in range(len(each) - size + 1)]

    return max(f1(runs(summary), runs(reference)) for reference in references)
