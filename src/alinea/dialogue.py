"""Tells the gaps beside dialogue from those in plain narrative."""

from enum import IntFlag

from alinea.gaps import end_before

QUOTATION_MARKS = frozenset("\"'“”„‘’‚«»‹›「」『』")
_DIALOGUE_MARKS = QUOTATION_MARKS | frozenset("-–—―")


class Marked(IntFlag):
    """The sides of a gap on which a quotation mark or a dash stands."""

    NEITHER = 0
    LEFT = 1
    RIGHT = 2
    BOTH = 3


def marked(text: str, offset: int) -> Marked:
    left, right = sides(text, offset)
    return Marked((left in _DIALOGUE_MARKS) + 2 * (right in _DIALOGUE_MARKS))


def is_narrative(text: str, offset: int) -> bool:
    return marked(text, offset) is Marked.NEITHER


def sides(text: str, offset: int) -> tuple[str, str]:
    """The characters that a break at `offset` would end one paragraph and start the next with."""
    end = end_before(text, offset)
    return text[end - 1 : end], text[offset : offset + 1]
