"""A second opinion on a text's paragraphs: where to split one, and where to join two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from alinea.blocks import Block
from alinea.decode import probability
from alinea.errors import OptionError
from alinea.gaps import end_before
from alinea.layout import Span
from alinea.scoring import Scored

Action = Literal["split", "join"]

CONFIDENCE = 0.6
"""The least confidence of a suggestion, unless the caller asks for another."""
_QUOTED_CHARACTERS = 32


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`text[end:start]` is the white space where a break should go, or should go away."""

    action: Action
    end: int
    start: int
    confidence: float
    before: str
    """The last few words before the place, on one line."""
    after: str


class Change(NamedTuple):
    """A suggestion in terms of blocks. A join is at offset 0 of the second block."""

    action: Action
    block: int
    offset: int
    confidence: float


def suggest(
    scored: Scored, adjoining: Sequence[bool], confidence: float | None = None
) -> list[Change]:
    """In order. `adjoining` says of each block whether only a break parts it from the one before.

    This runs no model, so it can be called again with another `confidence`.
    """
    confidence = confidence or CONFIDENCE
    changes = []
    for index, gaps in enumerate(scored.gaps):
        sure = float(probability(-scored.openings[index] - 3).sum())
        if adjoining[index] and sure >= confidence:
            changes.append(Change("join", index, 0, sure))
        chances = probability(gaps.log_odds - 1)
        for gap in np.flatnonzero(chances >= confidence):
            changes.append(Change("split", index, int(gaps.offsets[gap]), float(chances[gap])))
    return changes


def check_confidence(confidence: float) -> None:
    if not isinstance(confidence, int | float) or not 0 < confidence <= 1:
        raise OptionError(f"confidence must be above 0 and at most 1, not {confidence!r}")


def in_text(
    spans: Sequence[Span], blocks: Sequence[Block], changes: Sequence[Change]
) -> Iterator[Suggestion]:
    """Moves changes from the blocks to the plain text that they are the spans of."""
    for change in changes:
        index, offset = change.block, change.offset
        if change.action == "join":
            end = spans[index - 1].end
        else:
            end = spans[index].start + end_before(blocks[index].text, offset)
        start = spans[index].start + offset
        yield Suggestion(change.action, end, start, change.confidence, *quote(blocks, change))


def quote(blocks: Sequence[Block], change: Change) -> tuple[str, str]:
    """The words on either side of a change."""
    text = blocks[change.block].text
    earlier = blocks[change.block - 1].text if change.action == "join" else text
    end = end_before(earlier, change.offset or len(earlier))
    before = earlier[max(end - _QUOTED_CHARACTERS, 0) : end].split()
    after = text[change.offset : change.offset + _QUOTED_CHARACTERS].split()
    return " ".join(before), " ".join(after)
