"""Comparing two sets of breaks. A break is the offset where its new paragraph starts."""

from collections.abc import Iterable
from typing import NamedTuple

from alinea.dialogue import is_narrative


class Tally(NamedTuple):
    """Numbers of breaks. A ratio of nothing to nothing is 0."""

    hits: int = 0
    true: int = 0
    predicted: int = 0

    @property
    def precision(self) -> float:
        return self.hits / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(self.true + self.predicted, 1)


class Counts(NamedTuple):
    breaks: Tally
    narrative: Tally
    """Only the breaks with no quotation mark or dash on either side."""


def count(true: Iterable[int], predicted: Iterable[int], text: str) -> Counts:
    theirs, ours = set(true), set(predicted)
    narrative = {offset for offset in theirs | ours if is_narrative(text, offset)}
    return Counts(_tally(theirs, ours), _tally(theirs & narrative, ours & narrative))


def pool(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def _tally(true: set[int], predicted: set[int]) -> Tally:
    return Tally(len(true & predicted), len(true), len(predicted))
