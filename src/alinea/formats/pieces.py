"""A divided document as a flat list of paragraphs, for the writers of other formats."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from alinea.blocks import Break, cut
from alinea.formats.document import Breaks, Document, Part
from alinea.formats.markup import Edit, splice


@dataclass(frozen=True, slots=True)
class Piece:
    part: Part
    text: str
    start: int
    end: int
    score: float
    first: bool
    """Whether it opens its part."""

    @property
    def times(self) -> tuple[float, float] | None:
        """When it is spoken."""
        timings = self.part.timings
        if not timings:
            return None
        first = bisect_right(timings, self.start, key=lambda timing: timing.offset) - 1
        last = bisect_left(timings, self.end, key=lambda timing: timing.offset)
        spoken = timings[max(first, 0) : max(last, 1)]
        return spoken[0].start, max(timing.end for timing in spoken)


def visible_pieces(document: Document, breaks: Breaks) -> Iterator[Piece]:
    """Without markup. Offsets are into each part's block."""
    for part, found in zip(document.parts, breaks, strict=True):
        pieces = _pieces(part, part.block.text, 0, len(part.block.text), found)
        yield from _with_marks(pieces, part.marks) if part.marks else pieces


def _with_marks(pieces: Sequence[Piece], marks: Sequence[tuple[int, str]]) -> Iterator[Piece]:
    """A mark at a break stays with the words before it."""
    placed = 0
    for index, piece in enumerate(pieces, 1):
        limit = pieces[index].start if index < len(pieces) else piece.end
        own = marks[placed : bisect_right(marks, limit, key=lambda mark: mark[0])]
        placed += len(own)
        edits = (Edit(at - piece.start, at - piece.start, mark) for at, mark in own)
        yield replace(piece, text=splice(piece.text, edits))


def source_pieces(document: Document, breaks: Breaks) -> Iterator[Piece]:
    """With markup, as slices of the document's source."""
    for part, found in zip(document.parts, breaks, strict=True):
        yield from _pieces(part, document.source or "", *part.source_range, part.in_source(found))


def _pieces(part: Part, text: str, start: int, end: int, breaks: Sequence[Break]) -> list[Piece]:
    paragraphs = enumerate(cut(text, start, end, breaks))
    return [Piece(part, *paragraph, first=index == 0) for index, paragraph in paragraphs]
