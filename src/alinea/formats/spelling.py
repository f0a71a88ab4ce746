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
class Spelling:
    line_end: str
    count: int
    indent: str
    speech_indent: str
    """Japanese leaves the indent out before an opening bracket."""

    def spell(self, following: str, own_indent: str, *, blank: bool) -> str:
        """The break before `following`, in a block that has `own_indent`.

        With `blank`, it is at least a blank line.
        """
        line_ends = self.line_end * max(self.count, 1 + blank)
        if following.startswith(SPEECH):
            return line_ends + self.speech_indent
        return line_ends + (own_indent or self.indent)


def find_spelling(text: str, spans: Sequence[Span], *, line_ends_wrap: bool) -> Spelling:
    """With `line_ends_wrap`, a line end alone would not show as a break."""
    prose = [span for span in spans if span.shape is Shape.PROSE]
    speech = [span for span in prose if text.startswith(SPEECH, span.start)]
    narrative = [span for span in prose if not text.startswith(SPEECH, span.start)]
    # The first paragraph is often set flush in a text that indents all the others.
    indent = _commonest(indent_of(text, span) for span in narrative[1:] or narrative)
    counts = Counter(
        len(LINE_END.findall(text, before.end, after.start))
        for before, after in pairwise(spans)
        if before.shape is after.shape is Shape.PROSE
    )
    count = counts.most_common(1)[0][0] if counts else 1 if indent == "\u3000" else 2
    if count == 1 and line_ends_wrap and not indent:
        count = 2
    speech_indent = _commonest(indent_of(text, span) for span in speech)
    return Spelling(line_end_of(text), count, indent, speech_indent)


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
