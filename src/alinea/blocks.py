"""What readers hand to the segmenter, and what they get back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    PARAGRAPH = "paragraph"
    """Prose as its writer left it: divided only if it looks like paragraphs run together."""
    WALL = "wall"
    """Prose known never to have been paragraphed, such as a speaker's turn."""
    FIXED = "fixed"
    """A heading, code, a table: never divided, and not shown to the model."""


@dataclass(frozen=True, slots=True)
class Block:
    """The text between two breaks that are already there, as a reader sees it: no markup."""

    text: str
    kind: Kind = Kind.PARAGRAPH
    protected: Sequence[tuple[int, int]] = ()
    """No paragraph starts at an offset with `start < offset < end`, even for a length limit."""
    nudges: Sequence[tuple[int, float]] = ()
    """Log-odds to add at offsets where a paragraph would start. One that is no gap is ignored."""


@dataclass(frozen=True, slots=True)
class Break:
    """A new break in a block. `text[end:start]` is white space, and may be empty."""

    end: int
    """Where the paragraph before it ends."""
    start: int
    """Where the paragraph after it starts."""
    score: float
