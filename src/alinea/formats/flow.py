"""The text of a marked-up paragraph as a reader sees it, with the way back to its nodes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from alinea.blocks import Block, Break, Kind
from alinea.formats.document import Breaks, Part, Role
from alinea.formats.markup import Node
from alinea.formats.spelling import Indents, find_indents
from alinea.layout import Shape, Span, find_spans
from alinea.lines import Line, columns, find_wraps
from alinea.seams import adjoining

EDGE = "#edge"
"""The markup between two paragraphs that `reflow` may join."""
LINE_BREAKS = ("br", "cr")


class Piece(NamedTuple):
    node: Node
    text: str
    paragraph: Node
    guard: Node | None = None
    """The start of what it belongs to, if that cannot be divided: a field, a formula."""

    @property
    def is_picture(self) -> bool:
        """Or anything else that takes up room but has no text."""
        return bool(self.node.tag) and not self.text

    @property
    def is_seam(self) -> bool:
        return not self.guard and (self.node.tag == EDGE or self.node.tag in LINE_BREAKS)


class Slice(NamedTuple):
    """White space in a piece, and where it is in the source."""

    piece: Piece
    text: str
    start: int
    end: int


class Cut(NamedTuple):
    """A paragraph is to start at this offset into a piece."""

    piece: Piece
    offset: int
    gap: list[Slice]
    indent: str
    """What to type at the new paragraph's start."""


class Join(NamedTuple):
    """An old break is to give way to `joiner`."""

    gap: list[Slice]
    joiner: str


@dataclass(slots=True)
class Flow:
    """Its line breaks are read as those of plain text are, so it may hold several parts."""

    role: Role = Role.PARAGRAPH
    level: int = 1
    label: str = ""
    fixed: bool = False
    adjoins: bool = False
    """Whether it looks like the paragraph before it, with nothing between them."""
    pieces: list[Piece] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    length: int = 0
    last: str = "\n"
    """The last character so far."""
    marks: list[tuple[int, str]] = field(default_factory=list)
    text: str = ""
    spans: Sequence[Span] = ()

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.starts.append(self.length)
        self.length += len(piece.text)
        self.last = piece.text[-1:] or self.last

    def add_mark(self, text: str) -> None:
        self.marks.append((self.length, text))

    def add_ruby(self, reading: str) -> None:
        self.add_mark(f"（{reading}）")

    def add_edge(self, before: Node, after: Node, content_start: int) -> None:
        edge = Node(EDGE, before.inner_end, content_start, previous=before)
        self.add(Piece(edge, "\n\n", after))

    def read(self, *, reflow: bool) -> Iterator[Part]:
        """Call once, when all is added."""
        self.text = "".join(piece.text for piece in self.pieces)
        self.spans = self._find_spans(reflow)
        protected = self._protected()
        starts, ends = [start for start, _ in protected], [end for _, end in protected]
        marked = 0
        adjoins = adjoining(self.text, self.spans) if len(self.spans) > 1 else [False]
        # A line break or a page break at its head is more than a paragraph break.
        adjoins[0] = self.adjoins and not self.text.startswith("\n")
        for index, span in enumerate(self.spans):
            size = span.end - span.start
            within = protected[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
            ranges = [(max(a - span.start, 0), min(b - span.start, size)) for a, b in within]
            limit = self.spans[index + 1].start if span is not self.spans[-1] else self.length + 1
            marks = self.marks[marked : bisect_left(self.marks, (limit, ""))]
            marked += len(marks)
            carries_on = index and self.role is Role.ITEM
            role = Role.PARAGRAPH if carries_on else self.role
            yield Part(
                Block(self.text[span.start : span.end], span.kind, ranges),
                Role.VERSE if span.shape is Shape.VERSE and role is Role.PARAGRAPH else role,
                self.level,
                "" if carries_on else self.label,
                marks=[(min(max(at - span.start, 0), size), mark) for at, mark in marks],
                adjoins=adjoins[index],
            )

    def position(self, offset: int) -> int:
        """Where the character at an offset into `text` stands in the source."""
        index = bisect_right(self.starts, offset) - 1
        return self.pieces[index].node.position(offset - self.starts[index])

    def changes(self, breaks: Breaks, indents: Indents) -> Iterator[Cut | Join]:
        """What to do to the markup, in order, given the breaks of each of its parts."""
        for span, found in zip(self.spans, breaks, strict=True):
            if found or span.kind is Kind.WALL:
                yield from self._changes(span, found, indents)

    def openings(self) -> Iterator[tuple[str, str]]:
        """The typed indent and the first character of each part that is ordinary prose."""
        for span in self.spans:
            if self.role is Role.PARAGRAPH and span.kind is not Kind.FIXED:
                yield self._indent(span), self.text[span.start]

    def _indent(self, span: Span) -> str:
        margin = span.start
        while margin and self.text[margin - 1] in "\t\u3000" and span.start - margin < 4:
            margin -= 1
        return self.text[margin : span.start]

    def _find_spans(self, reflow: bool) -> Sequence[Span]:
        text = self.text.strip()
        end = len(self.text.rstrip())
        if not text:
            return []
        alone = "\n" not in text
        if self.fixed or (alone and Line(text, 0, 0, columns(text)).like_heading):
            verbatim = self.role is Role.VERBATIM
            start = end - len(self.text[:end].lstrip("\r\n") if verbatim else text)
            return [Span(start, end, Kind.FIXED)]
        if alone:
            return [Span(end - len(text), end, Kind.WALL if reflow else Kind.PARAGRAPH)]
        return find_spans(self.text, reflow=reflow)

    def _protected(self) -> list[tuple[int, int]]:
        ranges: list[tuple[int, int]] = []
        guard = None
        for start, piece in zip(self.starts, self.pieces, strict=True):
            if piece.guard or (
                len(piece.text) > 1 and not piece.node.literal and not piece.is_seam
            ):
                goes_on = piece.guard and piece.guard is guard
                ranges.append((ranges.pop()[0] if goes_on else start, start + len(piece.text)))
            guard = piece.guard
        return ranges

    def _changes(
        self, span: Span, breaks: Sequence[Break], indents: Indents
    ) -> Iterator[Cut | Join]:
        stretches: dict[tuple[int, int], str | None] = {}
        if span.kind is Kind.WALL:
            wraps = find_wraps(self.text, span.start, span.end)
            stretches = {(end, start): joiner for end, start, joiner in wraps}
        stretches |= {(span.start + found.end, span.start + found.start): None for found in breaks}
        if self.role is not Role.PARAGRAPH:
            indents = Indents()
        for (end, start), joiner in sorted(stretches.items()):
            index = bisect_right(self.starts, start) - 1
            gap = self._slices(end, start, index)
            if joiner is None:
                indent = indents.before(self.text[start], self._indent(span))
                yield from _cut(self.pieces[index], start - self.starts[index], gap, indent)
            elif _seams(gap) and not any(space.piece.is_picture for space in gap):
                yield Join([space for space in gap if not space.piece.guard], joiner)

    def _slices(self, start: int, end: int, last: int) -> list[Slice]:
        slices = []
        for index in range(max(bisect_left(self.starts, start) - 1, 0), last + 1):
            piece, offset = self.pieces[index], self.starts[index]
            low, high = max(start - offset, 0), min(end - offset, len(piece.text))
            if low < high or (not piece.text and offset >= start):
                stop = piece.node.end if high == len(piece.text) else piece.node.position(high)
                slices.append(Slice(piece, piece.text[low:high], piece.node.position(low), stop))
        return slices


def _seams(gap: Sequence[Slice]) -> int:
    """How many line ends the markup in a gap stands for."""
    return sum(len(space.text) for space in gap if space.piece.is_seam)


def _cut(piece: Piece, offset: int, gap: list[Slice], indent: str) -> Iterator[Cut]:
    """A picture that touches the next word goes with it, and any other stays behind."""
    while gap and gap[-1].piece.is_picture and gap[-1].piece.guard in (None, piece.guard):
        piece = gap.pop().piece
    pictures = [index for index, space in enumerate(gap, 1) if space.piece.is_picture]
    gap = gap[max(pictures, default=0) :]
    if _seams(gap) < 2:  # Or else the break is already there.
        yield Cut(piece, offset, [space for space in gap if not space.piece.guard], indent)


AnyFlow = TypeVar("AnyFlow", bound=Flow)


def deal(flows: Sequence[AnyFlow], breaks: Breaks) -> Iterator[tuple[AnyFlow, list[Cut | Join]]]:
    """Each flow that changes, given the breaks of all their parts."""
    remaining = iter(breaks)
    indents = find_indents([opening for flow in flows for opening in flow.openings()])
    for flow in flows:
        if changes := list(flow.changes(list(islice(remaining, len(flow.spans))), indents)):
            yield flow, changes
