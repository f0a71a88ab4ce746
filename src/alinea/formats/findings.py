"""A review of a whole document, in any format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from alinea.blocks import Block, Break
from alinea.formats.document import Breaks, Document, Part, Role
from alinea.formats.pieces import Piece
from alinea.formats.places import Place
from alinea.gaps import end_before
from alinea.review import Change, suggest
from alinea.scoring import Scored

_RUNNING = (Role.PARAGRAPH, Role.QUOTE)


def find_changes(
    document: Document, records: Iterable[Scored], confidence: float | None = None
) -> list[Change]:
    """Takes the scores of `document.records()`. A change's block is an index into its parts."""
    changes, first = [], 0
    for scored in records:
        parts = document.parts[first : first + len(scored.blocks)]
        changes += [
            change._replace(block=first + change.block)
            for change in suggest(scored, list(_adjoining(parts)), confidence)
            if parts[change.block].role is not Role.VERSE
        ]
        first += len(parts)
    return changes


def _adjoining(parts: Sequence[Part]) -> Iterator[bool]:
    for index, part in enumerate(parts):
        yield part.adjoins and part.role in _RUNNING and part.role is parts[index - 1].role


@dataclass(frozen=True)
class Review:
    name: str
    data: bytes
    document: Document
    changes: Sequence[Change]

    def blocks(self) -> list[Block]:
        return [part.block for part in self.document.parts]

    def place(self, change: Change) -> Place:
        """Where the words after the change start."""
        return self.document.place(change.block, change.offset)

    def time(self, change: Change) -> float | None:
        """When they are spoken."""
        part, offset = self.document.parts[change.block], change.offset
        times = Piece(part, "", offset, offset + 1, 1, first=False).times
        return times[0] if times else None

    def splits(self) -> Breaks:
        breaks: list[list[Break]] = [[] for _ in self.document.parts]
        for action, index, offset, confidence in self.changes:
            if action == "split":
                end = end_before(self.document.parts[index].block.text, offset)
                breaks[index].append(Break(end, offset, confidence))
        return breaks

    def joins(self) -> list[int]:
        """The parts that should run on from the one before."""
        return [change.block for change in self.changes if change.action == "join"]
