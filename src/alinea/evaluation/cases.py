"""The ways in which an author's text is shown to a system."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from alinea.corpus import Sample
from alinea.scripts import join, joiner, unpunctuated

WALL_PARAGRAPHS = 5
_BETWEEN_WALLS = (8, 12)
_AT_EACH_END = 2


class Setting(StrEnum):
    FLAT = "flat"
    UNPUNCTUATED = "unpunctuated"
    INTACT = "intact"
    WALLS = "walls"


@dataclass(frozen=True)
class Case:
    sample: Sample
    text: str
    """What the system is given."""
    breaks: list[int]
    """The author's breaks that were taken out."""
    spans: list[tuple[int, int]]
    """The stretches of the text that are scored."""


def present(sample: Sample, setting: Setting = Setting.FLAT, seed: int = 0) -> Case:
    """A document too short for a wall, or with no words left, has no spans."""
    paragraphs = [join(map(str.strip, p.splitlines())) for p in sample.paragraphs]
    if setting is Setting.UNPUNCTUATED:
        paragraphs = list(filter(None, map(unpunctuated, paragraphs)))

    pieces: list[str] = []
    breaks, spans, offset = [], [], 0
    for run in _runs(paragraphs, setting, seed):
        start = offset + 2 * bool(pieces)
        for index, paragraph in enumerate(run):
            space = joiner(run[index - 1], paragraph) if index else "\n\n" * bool(pieces)
            if index:
                breaks.append(offset + len(space))
            pieces.append(space + paragraph)
            offset += len(pieces[-1])
        if setting is not Setting.WALLS or len(run) > 1:
            spans.append((start, offset))
    return Case(sample, "".join(pieces), breaks, spans)


def _runs(paragraphs: list[str], setting: Setting, seed: int) -> Iterator[list[str]]:
    """The paragraphs, in the groups that are run together."""
    if setting is Setting.INTACT:
        yield from ([paragraph] for paragraph in paragraphs)
    elif setting is Setting.WALLS:
        yield from _walls(paragraphs, seed)
    elif paragraphs:
        yield paragraphs


def _walls(paragraphs: list[str], seed: int) -> Iterator[list[str]]:
    # Seeded by the text, so that a document's walls depend on neither its name nor its place.
    chance = random.Random(ascii((seed, paragraphs[:1])))
    last = len(paragraphs) - WALL_PARAGRAPHS - _AT_EACH_END
    wall = chance.randint(_AT_EACH_END, max(_AT_EACH_END, min(last, _BETWEEN_WALLS[0])))
    index = 0
    while index < len(paragraphs):
        size = 1
        if index == wall <= last:
            size = WALL_PARAGRAPHS
            wall += size + chance.randint(*_BETWEEN_WALLS)
        yield paragraphs[index : index + size]
        index += size
