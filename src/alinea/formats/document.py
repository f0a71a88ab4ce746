"""What a format's reader is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import NamedTuple, TypedDict

from alinea.blocks import Block, Break
from alinea.formats.excerpt import Excerpt
from alinea.formats.markup import Edit
from alinea.formats.places import LineIndex, Place

Breaks = Sequence[Sequence[Break]]
"""The new breaks of each part of a document, as offsets into that part's `block.text`."""


class SettingValues(TypedDict, total=False):
    """`Settings` as keyword arguments."""

    encoding: str | None
    unwrap: bool
    reflow: bool
    timestamps: bool
    track_changes: bool
    field: str


@dataclass(frozen=True, slots=True)
class Settings:
    """How files are read and written. A format ignores the settings that are not about it."""

    encoding: str | None = None
    """Overrides the encoding that the file declares or seems to have."""
    unwrap: bool = False
    reflow: bool = False
    timestamps: bool = False
    track_changes: bool = False
    field: str = "text"


class Role(Enum):
    """What a part becomes in another format. Whether it is divided is up to its block's kind."""

    PARAGRAPH = "paragraph"
    HEADING = "heading"
    ITEM = "item"
    QUOTE = "quote"
    VERSE = "verse"
    """Its line ends matter."""
    VERBATIM = "verbatim"
    """Code or a table: its lines and spacing matter."""


class Timing(NamedTuple):
    """When the text from `offset` to the next timing is spoken, in seconds."""

    offset: int
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Part:
    """A block, with what the writers of other formats need to know about it."""

    block: Block
    role: Role = Role.PARAGRAPH
    level: int = 1
    """A heading's rank or a list item's depth, from 1."""
    label: str = ""
    """A numbered item's number, such as "3.", where the block's text does not hold it."""
    marker: int = 0
    """How many characters of the block's text are an item's bullet or number."""
    offset: int = 0
    """Where the block starts in the document's source, if it is a plain slice of it."""
    excerpt: Excerpt | None = None
    """Where it lies in the source, if it is a slice less its markup."""
    marks: Sequence[tuple[int, str]] = ()
    """Note numbers and ruby, by offset: text that the model does not see, but other formats get."""
    speaker: str | None = None
    timings: Sequence[Timing] = ()
    """In order of offset into the block's text."""
    record: int = 0
    """Parts of different records, such as the lines of JSON Lines, are unrelated texts."""
    adjoins: bool = False
    """Whether it is set like the prose before it, with nothing but a break between them."""

    @property
    def source_range(self) -> tuple[int, int]:
        if self.excerpt:
            return self.excerpt.start, self.excerpt.end
        return self.offset, self.offset + len(self.block.text)

    def in_source(self, breaks: Sequence[Break]) -> list[Break]:
        """Moves breaks from the block to the document's source."""
        if self.excerpt:
            return [self.excerpt.locate(found) for found in breaks]
        return [found.moved(self.offset) for found in breaks]


def locate_in(source: str, parts: Sequence[Part]) -> Callable[[int, int], Place]:
    """A `Document.locate` for parts that have offsets or excerpts in `source`."""
    lines = LineIndex(source)

    def locate(index: int, offset: int) -> Place:
        part = parts[index]
        if not offset and part.excerpt:
            return lines.place(part.excerpt.origins[0])
        return lines.place(part.in_source([Break(offset, offset, 1)])[0].start)

    return locate


@dataclass(frozen=True, slots=True)
class Document:
    parts: Sequence[Part]
    """All the text that a reader sees, in order."""
    rewrite: Callable[[Breaks], bytes] | None = None
    """Gives the same file with the new breaks; called once. Subtitles have none."""
    title: str | None = None
    source: str | None = None
    """The decoded input, where every part has an offset or an excerpt in it."""
    annotated: bool = False
    """Whether the source's markup is text that other formats keep too, as ruby is."""
    locate: Callable[[int, int], Place] | None = None
    """What `place` calls, in a format that has lines."""
    amend: Callable[[Breaks, Sequence[Edit]], bytes] | None = None
    """Like `rewrite`, with further edits to `source`."""

    def place(self, index: int, offset: int) -> Place:
        """Where an offset into a part lies in the file. With no lines, a part counts as one."""
        return self.locate(index, offset) if self.locate else Place(index + 1, offset + 1)

    def records(self) -> list[list[Block]]:
        groups = groupby(self.parts, key=lambda part: part.record)
        return [[part.block for part in parts] for _, parts in groups]
