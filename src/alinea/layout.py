"""Finds the breaks that plain text already has, and tells them from hard wraps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from statistics import median_low

from alinea.blocks import Kind
from alinea.lines import HEADING_COLUMNS, Line, columns, find_stanzas

OFTEN = 0.15
"""Text is wrapped if this share of its lines end in mid-sentence."""
WIDEST_WRAP = 500
"""Columns. Half a minute of speech, the longest line that Whisper writes, is about this wide."""
ENOUGH_WRAPS = 8
"""How many wraps it takes to show a margin."""


class Shape(Enum):
    PROSE = "prose"
    HEADING = "heading"
    ITEM = "item"
    VERSE = "verse"
    """Lines that were broken on purpose: a stanza, an address."""


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    kind: Kind
    shape: Shape = Shape.PROSE


@dataclass(frozen=True, slots=True)
class _Wrapping:
    """How some lines are wrapped. A line's reach is its width with the next word added."""

    least_reach: float
    """A line that reaches less far was ended on purpose. 0 where there is no margin."""
    most_width: float
    indent: int
    """That of the lines that carry on a paragraph."""


def find_spans(text: str, *, reflow: bool = False) -> list[Span]:
    """The blocks of `text`: trimmed, in order, with only white space between them."""
    stanzas = find_stanzas(text)
    if len(stanzas) == 1 and len(stanzas[0]) == 1:
        line = stanzas[0][0]
        spans = [Span(line.start, line.end, Kind.PARAGRAPH)]
    else:
        wraps = [_mid_sentence_ends(stanza) for stanza in stanzas]
        overall = _measure(stanzas, wraps)
        spans = []
        for above, stanza, own in zip([None, *stanzas], stanzas, wraps, strict=False):
            wrapping = _wrapping_of(stanza, own, overall)
            if len(stanzas) > 1 and _is_verse(stanza, overall):
                spans.append(Span(stanza[0].start, stanza[-1].end, Kind.PARAGRAPH, Shape.VERSE))
            else:
                resumes = bool(above and wrapping and _is_half_line(above[-1], stanza, wrapping))
                spans += _divide_stanza(stanza, wrapping, resumes)
    return run_together(spans) if reflow else spans


def run_together(spans: Iterable[Span]) -> list[Span]:
    """Makes a wall of each run of prose."""
    merged: list[Span] = []
    for span in spans:
        if span.shape is Shape.PROSE:
            start = merged.pop().start if merged and merged[-1].shape is Shape.PROSE else span.start
            span = Span(start, span.end, Kind.WALL)
        merged.append(span)
    return merged


def _reach(line: Line, following: Line) -> int:
    return line.width + 1 + columns(following.first_word)


def _mid_sentence_ends(stanza: Sequence[Line]) -> list[int]:
    """The lines that end inside a sentence, by index."""
    found = []
    for index, (line, following) in enumerate(pairwise(stanza)):
        if line.closed or following.marker or line.width > WIDEST_WRAP:
            continue
        # Japanese has no lower case to show that a sentence goes on, so a short line is taken
        # for a heading only where one could stand.
        caseless = not following.like_start and line.width >= 20
        amid = caseless and index > 0 and not stanza[index - 1].closed
        verse = line.brief and line.pauses and following.like_start
        if following.lower_case or amid or not (line.like_heading or line.marker or verse):
            found.append(index)
    return found


def _measure(stanzas: Sequence[Sequence[Line]], wraps: Sequence[Sequence[int]]) -> _Wrapping | None:
    """None if the lines are not wrapped."""
    ends = [line for stanza in stanzas for line, after in pairwise(stanza) if not after.marker]
    pairs = [
        (stanza[index], stanza[index + 1], index)
        for stanza, indices in zip(stanzas, wraps, strict=True)
        for index in indices
    ]
    sure = [pair for pair in pairs if not pair[1].like_start]
    # "Dear Sir," alone does not make a letter wrapped.
    if len(pairs) < OFTEN * len(ends) or not (sure or len(pairs) > len(ends) / 2):
        return None
    # A first line says little of the margin: it is short wherever a break was put in.
    pairs = [pair for pair in sure if pair[2] > 0] or sure or pairs
    reaches = sorted(_reach(line, following) for line, following, _ in pairs)
    widths = sorted(line.width for line, _, _ in pairs)
    indent = median_low(following.indent for _, following, _ in pairs)
    tenth, enough = len(pairs) // 10, len(pairs) >= ENOUGH_WRAPS
    # Wrapping by columns is exact; the lines of a PDF, or of a typist, are only about as long.
    if enough and reaches[0] > widths[-1]:
        return _Wrapping(widths[-1] + 1, 1.5 * widths[-1], indent)
    # Captions can be as even as that, but they prefer to end a line where a sentence ends.
    captions = sum(line.closed for line in ends) > 2 * sum(line.has_stop for line in ends)
    if reaches[tenth] < 0.8 * widths[-1 - tenth] or (enough and captions):
        return _Wrapping(0, WIDEST_WRAP, indent)
    return _Wrapping(0.8 * reaches[tenth], 1.5 * widths[-1] + 20, indent)


def _wrapping_of(
    stanza: Sequence[Line], wraps: Sequence[int], overall: _Wrapping | None
) -> _Wrapping | None:
    """Weighs what a stanza shows of its own wrapping against what the whole text shows."""
    own = _measure([stanza], [wraps]) if wraps else None
    if overall is None or (own is None and not overall.least_reach):
        return own
    # A quotation is often set narrower than the rest.
    if own is None or (len(wraps) < ENOUGH_WRAPS and own.indent <= overall.indent):
        return overall
    return _Wrapping(
        min(own.least_reach, overall.least_reach or own.least_reach),
        max(own.most_width, overall.most_width),
        own.indent,
    )


def _is_verse(stanza: Sequence[Line], overall: _Wrapping | None) -> bool:
    pairs = list(pairwise(stanza))
    if not any(line.pauses for line, _ in pairs) or any(line.marker for line in stanza):
        return False
    margin = overall.least_reach if overall and overall.least_reach else HEADING_COLUMNS * 0.7
    short = sum(_reach(*pair) - pair[0].indent < margin for pair in pairs)
    return (
        short >= 0.8 * len(pairs)
        and stanza[-1].width <= HEADING_COLUMNS
        and not any(line.lower_case for line in stanza[1:])
    )


def _is_half_line(above: Line, stanza: Sequence[Line], wrapping: _Wrapping) -> bool:
    """Whether a stanza opens with the rest of a full line, in which a break was put."""
    if len(stanza) < 2 or stanza[0].marker or stanza[1].marker:
        return False
    whole = above.width + 1 + stanza[0].width - stanza[0].indent
    margin = max(wrapping.least_reach, *(line.width for line in stanza[1:]))
    reach = whole + 1 + columns(stanza[1].first_word)
    return above.closed and whole <= margin + 2 and reach >= wrapping.least_reach > 0


def _divide_stanza(
    stanza: Sequence[Line], wrapping: _Wrapping | None, resumes: bool
) -> Iterator[Span]:
    listed = sum(bool(line.marker) for line in stanza) > 1
    first = previous = stanza[0]
    for line, following in pairwise(stanza[resumes:]):
        if (line is first or previous.closed) and _is_heading(line, following, wrapping):
            if line is not first:
                yield _span(first, previous)
            yield _span(line, line)
            first = following
        elif _breaks(first, line, following, wrapping, listed):
            yield _span(first, line)
            first = following
        previous = line
    yield _span(first, stanza[-1])


def _is_heading(line: Line, following: Line, wrapping: _Wrapping | None) -> bool:
    if not line.like_heading or line.marker or following.lower_case:
        return False
    if wrapping and wrapping.least_reach:
        return _reach(line, following) < 0.9 * wrapping.least_reach
    return wrapping is None or line.title_case


def _breaks(
    first: Line, line: Line, following: Line, wrapping: _Wrapping | None, listed: bool
) -> bool:
    """Whether the block that began with `first` ends with `line`."""
    if following.lower_case and not line.closed:
        return False
    if wrapping is None or following.bulleted:
        return True
    short = _reach(line, following) < wrapping.least_reach
    if following.marker:
        outdented = following.indent < line.indent
        return short or bool(first.marker) or (line.closed and (listed or outdented))
    if first.marker and following.indent > first.indent:
        return False
    if following.indent >= wrapping.indent + 2 and (line.closed or line.pauses or short):
        return True
    if line.width > wrapping.most_width:
        return line.closed
    if not wrapping.least_reach:
        return bool(first.marker) and (line.closed or (line is first and line.brief))
    # What follows a new break is half a line, and may end in mid-sentence: that is a wrap.
    ended = line.closed or line.pauses or bool(first.marker) or line is not first
    return short and ended and not following.lower_case


def _span(first: Line, last: Line) -> Span:
    if first.marker:
        shape, fixed = Shape.ITEM, first is last and first.brief
    else:
        fixed = first is last and first.like_heading
        shape = Shape.HEADING if fixed else Shape.PROSE
    return Span(first.start, last.end, Kind.FIXED if fixed else Kind.PARAGRAPH, shape)
