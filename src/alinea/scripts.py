"""What differs between writing systems: where spaces go, and what counts as punctuation."""

import re
from collections.abc import Iterable

UNSPACED = (
    "\u3001-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U0003134f"
)
"""The characters of Japanese and Chinese, as the inside of a regular-expression class."""

KANA = re.compile("[ぁ-ヿ]")
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_UNSPACED_WORD_END = re.compile(rf"[{UNSPACED}]\s")
_TWO_UNSPACED = re.compile(f"[{UNSPACED}]{{2}}")
_PHRASE_END = re.compile("を|(?![おごっ])[ぁ-ゖ][^ぁ-ゖー]|.[「『]")
# Marks that both kinds of script use; the letters beyond them decide.
_SHARED_MARKS = "“”‘’…‥—―─"
# Captions keep the marks inside a word or number: don't, well-known, 3.5.
_PUNCTUATION = re.compile(r"(?!(?<=\w)['’-]\w|(?<=\d)[.,:]\d)(?:[^\w\s%$&]|_)+")
_SPACE_BETWEEN_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")


def joiner(before: str, after: str) -> str:
    """What goes between two runs of text on one line: a space, or nothing in Japanese."""
    edges = before[-8:].rstrip(_SHARED_MARKS)[-1:] + after[:8].lstrip(_SHARED_MARKS)[:1]
    return "" if UNSPACED_CHARACTER.search(edges) else " "


def join(parts: Iterable[str]) -> str:
    pieces: list[str] = []
    for part in filter(None, parts):
        pieces += (joiner(pieces[-1], part), part) if pieces else (part,)
    return "".join(pieces)


def inside_a_phrase(text: str, offset: int) -> bool:
    """A Japanese phrase ends in hiragana and seldom starts with it. Chinese gives no such sign."""
    return bool(_TWO_UNSPACED.match(text, offset - 1)) and not _PHRASE_END.match(text, offset - 1)


def count_words(text: str) -> float:
    """Words between white space. In Japanese and Chinese, two characters count as a word."""
    if text.isascii() or not UNSPACED_CHARACTER.search(text):
        return len(text.split())
    rest, characters = UNSPACED_CHARACTER.subn(" ", text)
    return len(rest.split()) + (characters + len(_UNSPACED_WORD_END.findall(text))) / 2


def without_punctuation(text: str) -> str:
    """The words alone, with a space where each mark stood."""
    return " ".join(_PUNCTUATION.sub(" ", text).split())


def unpunctuated(text: str) -> str:
    """The text as automatic captions would give it: lower case, with no punctuation."""
    return _SPACE_BETWEEN_UNSPACED.sub("", without_punctuation(text)).lower()
