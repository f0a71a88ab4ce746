"""What a format's reader is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypedDict

from alinea.blocks import Block, Break
from alinea.formats.excerpt import Excerpt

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

    @property
    def source_range(self) -> tuple[int, int]:
        if self.excerpt:
            return self.excerpt.start, self.excerpt.end
        return self.offset, self.offset + len(self.block.text)

    def in_source(self, breaks: Sequence[Break]) -> list[Break]:
        """Moves breaks from the block to the document's source."""
        if self.excerpt:
            return [self.excerpt.locate(found) for found in breaks]
        return [Break(self.offset + b.end, self.offset + b.start, b.score) for b in breaks]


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
