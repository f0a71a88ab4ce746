"""How a plain text spells the break between two paragraphs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from alinea.layout import Shape, Span
from alinea.lines import LINE_END, find_wraps

SPEECH = tuple("「『（")
_INDENT = re.compile(r"[ \t\xa0\u2000-\u200a\u3000]")


@dataclass(frozen=True, slots=True)
class Indents:
    narrative: str = ""
    speech: str = ""
    """Japanese leaves the indent out before an opening bracket."""

    def before(self, following: str, own_indent: str) -> str:
        """For a new paragraph, cut from one that has `own_indent`."""
        return self.speech if following.startswith(SPEECH) else own_indent or self.narrative


def find_indents(openings: Sequence[tuple[str, str]]) -> Indents:
    """From the indent and the first character of each paragraph of prose."""
    speech = [indent for indent, first in openings if first in SPEECH]
    narrative = [indent for indent, first in openings if first not in SPEECH]
    # The first paragraph is often set flush in a text that indents all the others.
    return Indents(_commonest(narrative[1:] or narrative), _commonest(speech))


@dataclass(frozen=True, slots=True)
class Spelling:
    line_end: str
    count: int
    indents: Indents

    def spell(self, following: str, own_indent: str, *, blank: bool) -> str:
        """The break before `following`. With `blank`, it is at least a blank line."""
        line_ends = self.line_end * max(self.count, 1 + blank)
        return line_ends + self.indents.before(following, own_indent)


def find_spelling(text: str, spans: Sequence[Span], *, line_ends_wrap: bool) -> Spelling:
    """With `line_ends_wrap`, a line end alone would not show as a break."""
    prose = (span for span in spans if span.shape is Shape.PROSE)
    indents = find_indents([(indent_of(text, span), text[span.start]) for span in prose])
    counts = Counter(
        len(LINE_END.findall(text, before.end, after.start))
        for before, after in pairwise(spans)
        if before.shape is after.shape is Shape.PROSE
    )
    count = counts.most_common(1)[0][0] if counts else 1 if indents.narrative == "\u3000" else 2
    if count == 1 and line_ends_wrap and not indents.narrative:
        count = 2
    return Spelling(line_end_of(text), count, indents)


def line_end_of(text: str) -> str:
    return _commonest(match.group() for match in LINE_END.finditer(text)) or "\n"


def indent_of(text: str, span: Span) -> str:
    start = span.start
    while start and _INDENT.match(text, start - 1):
        start -= 1
    # Hundreds of spaces are no indent, and copying them at each break would swell the file.
    return text[start : span.start] if span.start - start <= 40 else ""


def hanging_indent_of(text: str, span: Span) -> str:
    """The indent of a list item's second line, if it is deeper than that of its first."""
    wrap = next(find_wraps(text, span.start, span.end), None) if span.shape is Shape.ITEM else None
    indent = indent_of(text, replace(span, start=wrap[1])) if wrap else ""
    return indent if len(indent) > len(indent_of(text, span)) else ""


def _commonest(values: Iterable[str]) -> str:
    return next((value for value, _ in Counter(values).most_common(1)), "")
