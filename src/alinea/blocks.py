"""What readers hand to the segmenter, and what they get back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

Progress = Callable[[int, int], None]
"""Called with the steps that are done, and their total."""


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

    def closed(self) -> bytearray:
        """For each offset, whether it is protected."""
        closed = bytearray(len(self.text) + 1)
        for start, end in self.protected:
            closed[start + 1 : end] = b"\1" * len(closed[start + 1 : end])
        return closed


@dataclass(frozen=True, slots=True)
class Break:
    """A new break in a block. `text[end:start]` is white space, and may be empty."""

    end: int
    """Where the paragraph before it ends."""
    start: int
    """Where the paragraph after it starts."""
    score: float

    def moved(self, by: int) -> "Break":
        return Break(self.end + by, self.start + by, self.score)


def cut(
    text: str, start: int, end: int, breaks: Sequence[Break]
) -> Iterator[tuple[str, int, int, float]]:
    """The text, start, end and opening score of each paragraph that `text[start:end]` becomes."""
    openings = [(start, 1.0), *((found.start, found.score) for found in breaks)]
    ends = [*(found.end for found in breaks), end]
    for (start, score), end in zip(openings, ends, strict=True):
        whole = text[start:end]
        if trimmed := whole.strip():
            start = end - len(whole.lstrip())
            yield trimmed, start, start + len(trimmed), score
