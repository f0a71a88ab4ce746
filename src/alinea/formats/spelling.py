"""How a plain text spells the break between two paragraphs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from alinea.layout import Shape, Span
from alinea.lines import LINE_END

SPEECH = tuple("「『（")
_INDENT = re.compile(r"[ \t\xa0\u2000-\u200a\u3000]")


@dataclass(frozen=True, slots=True)
class Spelling:
    line_ends: str
    indent: str
    speech_indent: str
    """Japanese leaves the indent out before an opening bracket."""

    def spell(self, following: str, own_indent: str) -> str:
        """The break before `following`, in a block that has `own_indent`."""
        if following.startswith(SPEECH):
            return self.line_ends + self.speech_indent
        return self.line_ends + (own_indent or self.indent)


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
    return Spelling(line_end_of(text) * count, indent, speech_indent)


def line_end_of(text: str) -> str:
    return _commonest(match.group() for match in LINE_END.finditer(text)) or "\n"


def indent_of(text: str, span: Span) -> str:
    start = span.start
    while start and _INDENT.match(text, start - 1):
        start -= 1
    # Hundreds of spaces are no indent, and copying them at each break would swell the file.
    return text[start : span.start] if span.start - start <= 40 else ""


def _commonest(values: Iterable[str]) -> str:
    return next((value for value, _ in Counter(values).most_common(1)), "")
