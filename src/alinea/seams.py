"""Tells the breaks that a review may question from those that mean more than a new paragraph."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from alinea.blocks import Block, Kind
from alinea.layout import Shape, Span
from alinea.lines import LINE_END, Line, columns

_DEEPER = 3
"""Columns of indent that set a paragraph off from its neighbour, as a quotation is."""
_OPENS_WITH_SPEECH = re.compile(r"[_*]?[\"'“‘„«»‹「『（]|[—–―─-]")
_HOLDS_SPEECH = re.compile(
    r"[,.!?…:—-]\s?[\"'”’“»«›]|[\"”»«」』],|[。！？…，：][」』「]|[」』](?:と|って|\s*$)"
)
# ">> ", "[Marta]", "Dr. Oskar Lind:", "MARTA.", "A.", "_Marta._", and the same in Japanese.
_SPEAKER = re.compile(
    r"[>○◯●\[【〔]|(?:\w{1,4}\. )?[^\s:：.,!?。、]{1,20}(?: [^\s:,!?]{1,20}){0,3}[:：](?!\d)"
    r"|[_*]?[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я ]{0,30}(?:\.[\s_*]|\()|_[^_]{1,30}[._]{2}"
    r"|\w{1,10}\u3000|[一-鿿]{1,4}「"
)
_QUOTATION_MARK = re.compile(r"(?P<opens>[“«「『]|(?<![^\s(\[—])\"(?=\S))|[\"”»」』]")


def adjoining(text: str, spans: Sequence[Span]) -> list[bool]:
    """Whether each span is prose that follows prose, with nothing more than the usual break."""
    spaces = {
        index: text[before.end : after.start]
        for index, (before, after) in enumerate(pairwise(spans), 1)
        if before.shape is after.shape is Shape.PROSE
    }
    line_ends = {index: len(LINE_END.findall(space)) for index, space in spaces.items()}
    # More blank lines than usual are a scene break.
    usual = median_low(line_ends.values() or [0])
    indents = [_indent(text, span) for span in spans]
    return [
        index in spaces
        and line_ends[index] <= usual
        and "\f" not in spaces[index]
        and abs(indents[index] - indents[index - 1]) < _DEEPER
        for index in range(len(spans))
    ]


def may_join(before: Block, after: Block) -> bool:
    """Whether the words of two adjoining blocks allow it."""
    if not all(map(_is_running_prose, (before, after))) or _SPEAKER.match(after.text):
        return False
    if not (_holds_speech(before.text) and _holds_speech(after.text)):
        return True
    # Speech on both sides may be two people's, unless one quotation runs across the break.
    marks = [*_QUOTATION_MARK.finditer(before.text)]
    return bool(marks and marks[-1]["opens"]) and not _OPENS_WITH_SPEECH.match(after.text)


def _indent(text: str, span: Span) -> int:
    margin = LINE_END.split(text[max(span.start - 80, 0) : span.start])[-1]
    return columns(margin.expandtabs()) if margin.isspace() else 0


def _is_running_prose(block: Block) -> bool:
    """Markup does not always show a heading, an item or an ornament for what it is."""
    if block.kind is not Kind.PARAGRAPH or not any(map(str.isalpha, block.text)):
        return False
    line = Line(block.text, 0, 0, columns(block.text))
    asks = line.text.endswith(("?", "？")) and not line.has_stop
    return not (line.marker or (line.brief and (line.title_case or asks or not line.closed)))


def _holds_speech(text: str) -> bool:
    return bool(_OPENS_WITH_SPEECH.match(text) or _HOLDS_SPEECH.search(text))
