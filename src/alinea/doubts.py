"""How likely the writer is to have slipped at each place, by breaking there or by not breaking.

Two logistic models, one for each kind of slip. `benchmarks/review.py fit` writes their weights.
"""

import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alinea.blocks import Kind
from alinea.decode import NEVER, probability
from alinea.partition import Floats
from alinea.scoring import Scored
from alinea.scripts import count_words
from alinea.windows import Ints

WEIGHTS = Path(__file__).with_name("doubts.json")
_SUREST = 10.0
"""Log-odds beyond this say nothing more."""
_USUAL_LOG_WORDS, _USUAL_SPREAD, _USUAL_WEIGHT = 4.0, 0.7, 3
"""What is assumed of a writer's paragraph lengths, and how many paragraphs that counts for."""


class Places(NamedTuple):
    """The start of each paragraph of prose, and its sentence gaps, in order."""

    blocks: Ints
    offsets: Ints
    """0 where a paragraph starts."""
    log_odds: Floats
    words: Floats
    """From each place to the next."""
    scored: NDArray[np.bool_]
    open: NDArray[np.bool_]
    """Whether a change may be suggested here."""


def find_places(scored: Scored, walls: Sequence[bool]) -> Places:
    rows: list[tuple[int, int, float, float, bool]] = []
    for index, (block, gaps) in enumerate(zip(scored.blocks, scored.gaps, strict=True)):
        if block.kind is Kind.FIXED or walls[index] or not block.text.strip():
            continue
        sentences = ~gaps.between_words
        offsets = [0, *gaps.offsets[sentences].tolist()]
        log_odds = [max(scored.openings[index], default=NEVER), *gaps.log_odds[sentences]]
        closed = np.zeros(len(block.text), dtype=bool)
        for first, last in block.protected:
            closed[first + 1 : last] = True
        closed[0] = not rows or rows[-1][0] != index - 1
        for (start, end), odds in zip(pairwise([*offsets, None]), log_odds, strict=True):
            start = start or 0
            rows.append((index, start, odds, count_words(block.text[start:end]), closed[start]))
    blocks, starts, chances, words, shut = np.array(rows, dtype=float).reshape(-1, 5).T
    known = chances > NEVER
    return Places(
        blocks.astype(int), starts.astype(int), chances, words, known, known & (shut == 0)
    )


def doubts(places: Places) -> Floats:
    if not places.open.any():
        return np.zeros(len(places.open))
    signs = evidence(places)
    split, join = (
        sum(weight * signs[name] for name, weight in _weights()[action].items())
        for action in ("split", "join")
    )
    return probability(np.where(places.offsets > 0, split, join))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights


def evidence(places: Places) -> dict[str, Floats]:
    return {"constant": np.ones(len(places.open)), "log_odds": places.log_odds}
