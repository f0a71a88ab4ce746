"""A second opinion on a text's paragraphs: where to split one, and where to join two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from alinea.blocks import Block, Kind
from alinea.doubts import Places, doubts, find_places
from alinea.errors import OptionError
from alinea.gaps import end_before
from alinea.layout import Shape, Span
from alinea.options import Options
from alinea.scoring import Scored
from alinea.scripts import count_words

Action = Literal["split", "join"]

CONFIDENCE = 0.45
"""The least confidence of a suggestion outside a wall, unless the caller asks for another."""
_WALL_WORDS = 1000
_COMMON_WALL_WORDS = 400
"""A shorter block is a wall too, if most blocks are this long."""
_LONE_WALL_WORDS, _LONE_WALL_SHARE = 150, 0.75
"""So is a shorter one still, if it is most of the document's prose."""
_OVERLONG_WORDS = 400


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
    check_confidence(confidence)
    walls = find_unparagraphed(scored.blocks)
    splits = [*_wall_splits(scored, walls), *_overlong_splits(scored, walls)]
    slips = _slips(find_places(scored, adjoining, walls), confidence or CONFIDENCE)
    sure = (split for split in splits if split.confidence >= (confidence or 0))
    changes = {(change.block, change.offset): change for change in (*sure, *slips)}.values()
    return sorted(changes, key=lambda change: (change.block, change.offset))


def check_confidence(confidence: float | None) -> None:
    if not (confidence is None or (isinstance(confidence, int | float) and 0 < confidence <= 1)):
        raise OptionError(f"confidence must be above 0 and at most 1, not {confidence!r}")


def find_unparagraphed(blocks: Sequence[Block]) -> list[bool]:
    """The walls. They show no choice of their writer's to weigh against the model's."""
    words = [0 if block.kind is Kind.FIXED else count_words(block.text) for block in blocks]
    limit = min(_WALL_WORDS, max(_LONE_WALL_WORDS, _LONE_WALL_SHARE * sum(words)))
    if 2 * sum(n > _COMMON_WALL_WORDS for n in words) > sum(map(bool, words)):
        limit = min(limit, _COMMON_WALL_WORDS)
    return [block.kind is Kind.WALL or n > limit for block, n in zip(blocks, words, strict=True)]


def _wall_splits(scored: Scored, walls: Sequence[bool]) -> Iterator[Change]:
    if any(walls):
        blocks = [
            replace(block, kind=Kind.WALL if is_wall else Kind.FIXED)
            for block, is_wall in zip(scored.blocks, walls, strict=True)
        ]
        for index, breaks in enumerate(scored._replace(blocks=blocks).decode(Options())):
            yield from (Change("split", index, new.start, new.score) for new in breaks)


def _overlong_splits(scored: Scored, walls: Sequence[bool]) -> Iterator[Change]:
    """The likeliest break in each long paragraph that `split` would divide. More would nag."""
    overlong = [
        index
        for index, block in enumerate(scored.blocks)
        if not walls[index] and count_words(block.text) > _OVERLONG_WORDS
    ]
    breaks = scored.decode(Options()) if overlong else []
    for index in overlong:
        if best := max(breaks[index], key=lambda new: new.score, default=None):
            yield Change("split", index, best.start, best.score)


def _slips(places: Places, least: float) -> Iterator[Change]:
    chances = doubts(places)
    likely = np.flatnonzero(chances >= least)
    joined: set[int] = set()
    for place in likely[np.argsort(-chances[likely], kind="stable")]:
        index, offset = int(places.blocks[place]), int(places.offsets[place])
        if offset:
            yield Change("split", index, offset, float(chances[place]))
        # Two joins in a row could run two speakers together over the narration between them.
        elif joined.isdisjoint((index - 1, index + 1)):
            joined.add(index)
            yield Change("join", index, 0, float(chances[place]))


def in_text(
    spans: Sequence[Span], blocks: Sequence[Block], changes: Sequence[Change]
) -> Iterator[Suggestion]:
    """Moves changes from the blocks to the plain text that they are the spans of."""
    for change in changes:
        span = spans[change.block]
        if span.shape is Shape.VERSE:
            continue
        if change.action == "join":
            end = spans[change.block - 1].end
        else:
            end = span.start + end_before(blocks[change.block].text, change.offset)
        start = span.start + change.offset
        yield Suggestion(change.action, end, start, change.confidence, *quote(blocks, change))


def quote(blocks: Sequence[Block], change: Change, width: int = 32) -> tuple[str, str]:
    """The words on either side of a change, about `width` characters of each."""
    later, start = blocks[change.block].text, change.offset
    earlier = later if start else blocks[change.block - 1].text
    end = end_before(earlier, start or len(earlier))
    before = earlier[max(end - width, 0) : end].split()
    after = later[start : start + width].split()
    # The outermost word may be cut short, and goes, unless it is most of what there is.
    if end > width:
        before = ["…" + " ".join(before[2 * len(before[0]) < width :])]
    if start + width < len(later):
        after = [" ".join(after[: len(after) - (2 * len(after[-1]) < width)]) + "…"]
    return " ".join(before), " ".join(after)
