"""How likely the writer is to have slipped at each place, by breaking there or by not breaking.

Two logistic models, one for each kind of slip. `benchmarks/review.py fit` writes their weights.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alinea.blocks import Kind
from alinea.decode import NEVER, probability
from alinea.partition import Floats
from alinea.scoring import Scored
from alinea.scripts import count_words
from alinea.seams import may_join
from alinea.windows import Ints

WEIGHTS = Path(__file__).with_name("doubts.json")
_SUREST, _ODDEST = 10.0, 3.0
"""Log-odds, and deviations of length, beyond which nothing more is learnt."""
_PRIOR = 3
"""How many paragraphs the usual values count for, beside those of the document."""
_USUAL_LOG_WORDS, _USUAL_VARIANCE, _USUAL_LOG_SENTENCES, _USUAL_SINGLES = 4.0, 0.5, 1.0, 0.25
_USUAL_AT_A_BREAK, _USUAL_AT_A_GAP, _AT_A_HEADING = 0.0, -3.0, 3.0

Flags = NDArray[np.bool_]


class Places(NamedTuple):
    """The start of each paragraph of prose, and its sentence gaps, in order."""

    blocks: Ints
    offsets: Ints
    """0 where a paragraph starts."""
    log_odds: Floats
    words: Floats
    """From each place to the next."""
    open: Flags
    """Whether a change may be suggested here."""


def find_places(scored: Scored, adjoining: Sequence[bool], walls: Sequence[bool]) -> Places:
    rows: list[tuple[int, int, float, float, bool]] = []
    for index, (block, gaps) in enumerate(zip(scored.blocks, scored.gaps, strict=True)):
        if block.kind is Kind.FIXED or walls[index] or not block.text.strip():
            continue
        follows = rows and rows[-1][0] == index - 1 and adjoining[index]
        joinable = bool(follows) and may_join(scored.blocks[index - 1], block)
        sentences = ~gaps.between_words
        starts = [0, *gaps.offsets[sentences].tolist()]
        log_odds = [max(scored.openings[index], default=NEVER), *gaps.log_odds[sentences]]
        closed = block.closed()
        for start, end, odds in zip(starts, [*starts[1:], None], log_odds, strict=True):
            allowed = not closed[start] if start else joinable
            rows.append((index, start, odds, count_words(block.text[start:end]), allowed))
    blocks, offsets, scores, words, free = np.array(rows, dtype=float).reshape(-1, 5).T
    is_open = (free > 0) & (scores > NEVER)
    return Places(blocks.astype(int), offsets.astype(int), scores, words, is_open)


def doubts(places: Places) -> Floats:
    """The probability that a change is right, at each place. 0 where none is allowed."""
    if not places.open.any():
        return np.zeros(len(places.open))
    signs = evidence(places)
    split, join = (
        sum(weight * signs[name] for name, weight in _weights()[action].items())
        for action in ("split", "join")
    )
    return probability(np.where(places.offsets > 0, split, join)) * places.open


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights


def evidence(places: Places) -> dict[str, Floats]:
    """What speaks for and against a break at each place, whether or not it has one."""
    breaks = places.offsets == 0
    here = np.arange(len(breaks))
    edges = np.append(here[breaks], len(breaks))
    # Without a break at a place, its paragraph runs from `left` to `right`.
    left = edges[np.maximum(edges.searchsorted(here) - 1, 0)]
    right = edges[edges.searchsorted(here, "right")]
    signs = _of_scores(places, breaks, left, right) | _of_lengths(places, edges, left, right)
    return {name: np.broadcast_to(sign, len(breaks)) for name, sign in signs.items()}


def _of_scores(places: Places, breaks: Flags, left: Ints, right: Ints) -> dict[str, Floats | float]:
    scored = places.log_odds > NEVER
    odds = np.where(scored, places.log_odds.clip(-_SUREST, _SUREST), _AT_A_HEADING)
    at_breaks = _mean_elsewhere(odds, scored & breaks, _USUAL_AT_A_BREAK)
    at_gaps = _mean_elsewhere(odds, scored & ~breaks, _USUAL_AT_A_GAP)
    inner = np.where(breaks, -_SUREST, odds).tolist()
    rivals = [
        max([_USUAL_AT_A_GAP, *inner[start:place], *inner[place + 1 : end]])
        for place, (start, end) in enumerate(zip(left.tolist(), right.tolist(), strict=True))
    ]
    outer = np.append(odds, _AT_A_HEADING)
    return {
        "constant": 1.0,
        "score": odds,
        "score_at_other_breaks": at_breaks,
        "score_at_other_gaps": at_gaps,
        "score_times_agreement": odds * (at_breaks - at_gaps),
        "best_other_gap": np.array(rivals),
        "weaker_neighbouring_break": np.minimum(outer[left], outer[right]),
    }


def _of_lengths(places: Places, edges: Ints, left: Ints, right: Ints) -> dict[str, Floats | float]:
    words = np.cumsum([0, *places.words])
    before, after = np.log1p(words[:-1] - words[left]), np.log1p(words[right] - words[:-1])
    lengths, sentences = np.log1p(np.diff(words[edges])), np.diff(edges)
    usual = _mean(lengths, _USUAL_LOG_WORDS)
    spread = _mean((lengths - usual) ** 2, _USUAL_VARIANCE) ** 0.5
    halves = np.minimum(before, after), np.maximum(before, after)
    shorter, longer, whole = (
        ((length - usual) / spread).clip(-_ODDEST, _ODDEST)
        for length in (*halves, np.log1p(words[right] - words[left]))
    )
    here = np.arange(len(left))
    single = (here - left == 1) | (right - here == 1)
    return {
        "words_before": before,
        "words_after": after,
        "usual_words": usual,
        "usual_sentences": _mean(np.log(sentences), _USUAL_LOG_SENTENCES),
        "shorter_half": shorter,
        "very_short_half": np.minimum(shorter + 1, 0),
        "odd_longer_half": longer**2,
        "long_whole": np.maximum(whole, 0),
        "rare_single_sentence": single * -np.log(_mean(sentences == 1, _USUAL_SINGLES)),
    }


def _mean(values: Floats | Flags, usual: float) -> float:
    return float(values.sum() + _PRIOR * usual) / (len(values) + _PRIOR)


def _mean_elsewhere(values: Floats, among: Flags, usual: float) -> Floats:
    """Leaves each place out of its own mean, so that a slip does not excuse itself."""
    own = values * among
    means: Floats = (own.sum() - own + _PRIOR * usual) / (among.sum() - among + _PRIOR)
    return means
