"""Turns the log-odds at a document's gaps into breaks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from alinea.blocks import Block, Break, Kind
from alinea.dialogue import marked
from alinea.gaps import binds, clings, end_before, word_gaps
from alinea.options import Options
from alinea.partition import Floats, best_partition
from alinea.scripts import count_words, inside_a_phrase
from alinea.walls import find_walls
from alinea.windows import Ints

NEVER = -30.0
"""The log-odds at a gap that no model scored."""

_LOG_ODDS_A_DOUBLING = 1.3  # What `length=2` takes from each gap.
_PEAK_WIDTH = 10  # A word gap is offered only if it is the likeliest among this many on each side.
_LEAST_AT_A_WORD_GAP = -6.0
_NUDGE_AT_A_WORD_GAP = 0.5  # There, a pause may be a breath in mid-sentence.
_HORIZON = 10  # No paragraph of more walls' length than this is weighed, which keeps time linear.
# A cut inside a sentence is worse than any break at a gap, and a paragraph under the minimum worse.
_CUT_COST, _SHORT_COST = 100.0, 1e4
_AFTER_A_CLAUSE, _AFTER_A_WORD, _INSIDE_A_PHRASE = -10.0, -20.0, -25.0


@dataclass(frozen=True)
class Calibration:
    threshold: float = 0.35
    word_threshold: float = 0.2
    """For the word gaps of unpunctuated text, where a break's probability is spread thin."""
    wall_words: float = 200.0
    wall_cost: float = 0.02
    """Log-odds that a paragraph pays for each word beyond `wall_words`."""
    dialogue_thresholds: tuple[float, ...] = ()
    """In place of `threshold`, for gaps that are `Marked` on the left, the right and both sides."""

    @property
    def thresholds(self) -> list[float]:
        """For the sentence gaps of each kind that `Marked` tells apart."""
        return [self.threshold, *(self.dialogue_thresholds or [self.threshold] * 3)]


class ScoredGaps(NamedTuple):
    offsets: Ints
    log_odds: Floats
    between_words: NDArray[np.bool_]


def probability(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def decode(
    blocks: Sequence[Block], gaps: Sequence[ScoredGaps], calibration: Calibration, options: Options
) -> list[list[Break]]:
    shift = -_LOG_ODDS_A_DOUBLING * math.log2(options.length)
    walls = find_walls(blocks, [probability(g.log_odds + shift) for g in gaps])
    breaks = []
    for block, scored, is_wall in zip(blocks, gaps, walls, strict=True):
        wanted = is_wall or (block.kind is not Kind.FIXED and not options.fits(block.text.strip()))
        breaks.append(
            _divide(block, scored, calibration, options, shift, is_wall) if wanted else []
        )
    return breaks


def _divide(
    block: Block,
    gaps: ScoredGaps,
    calibration: Calibration,
    options: Options,
    shift: float,
    is_wall: bool,
) -> list[Break]:
    text = block.text
    closed = np.frombuffer(block.closed(), dtype=bool)
    nudges = dict(block.nudges)
    nudged = np.array([nudges.get(offset, 0.0) for offset in gaps.offsets.tolist()])
    log_odds = gaps.log_odds + nudged * np.where(gaps.between_words, _NUDGE_AT_A_WORD_GAP, 1)
    thresholds = _thresholds(text, gaps, calibration)
    all_gains = log_odds + shift - np.log(thresholds / (1 - thresholds))
    if not is_wall:  # The writer's paragraph is cut as few times as the limits allow.
        all_gains -= all_gains.max(initial=0) + 1
    offered = _offered(gaps, log_odds) & ~closed[gaps.offsets]
    gains = dict(zip(gaps.offsets[offered].tolist(), all_gains[offered].tolist(), strict=True))
    known = dict(zip(gaps.offsets.tolist(), log_odds.tolist(), strict=True))

    first, last = len(text) - len(text.lstrip()), len(text)
    for start, end in pairwise([first, *gains, last]):
        if options.has_maximum and not options.fits(text[start:end].rstrip()):
            cuts = (cut for cut in word_gaps(text, start, end) if not closed[cut])
            gains |= {cut: known.get(cut, _cut_log_odds(text, cut)) - _CUT_COST for cut in cuts}

    places = [first, *sorted(gains), last]
    ends = [end_before(text, place) for place in places]
    wall_words = calibration.wall_words * options.length
    wall_cost = calibration.wall_cost / options.length
    pays_for_walls = is_wall and (gaps.log_odds > NEVER).any()
    chosen = _choose(
        text,
        places,
        ends,
        np.array([gains.get(place, 0.0) for place in places]),
        options,
        (wall_words, wall_cost) if pays_for_walls else None,
    )
    scores = probability(np.array([known.get(places[index], NEVER) for index in chosen]))
    return [Break(ends[i], places[i], s) for i, s in zip(chosen, scores.tolist(), strict=True)]


def _thresholds(text: str, gaps: ScoredGaps, calibration: Calibration) -> Floats:
    own: Floats | float = calibration.threshold
    if calibration.dialogue_thresholds:
        own = np.take(calibration.thresholds, [marked(text, at) for at in gaps.offsets.tolist()])
    return np.where(gaps.between_words, calibration.word_threshold, own)


def _offered(gaps: ScoredGaps, log_odds: Floats) -> NDArray[np.bool_]:
    """Every sentence gap, and each word gap that stands out from its neighbours."""
    if not gaps.between_words.any():
        return ~gaps.between_words
    padded = np.pad(
        np.where(gaps.between_words, log_odds, NEVER), _PEAK_WIDTH, constant_values=NEVER
    )
    is_peak = sliding_window_view(padded, 2 * _PEAK_WIDTH + 1).argmax(1) == _PEAK_WIDTH
    offered: NDArray[np.bool_] = ~gaps.between_words | is_peak & (log_odds > _LEAST_AT_A_WORD_GAP)
    return offered


def _cut_log_odds(text: str, cut: int) -> float:
    """How good a place inside a sentence is, where a limit forces a break."""
    if binds(text, cut) or clings(text, cut):
        return NEVER
    if text[end_before(text, cut) - 1] in ",;:—、，；":
        return _AFTER_A_CLAUSE
    return _INSIDE_A_PHRASE if inside_a_phrase(text, cut) else _AFTER_A_WORD


def _choose(
    text: str,
    places: list[int],
    ends: list[int],
    gains: Floats,
    options: Options,
    wall: tuple[float, float] | None,
) -> list[int]:
    """Indices into `places`. The paragraph from place i to j is `text[places[i]:ends[j]]`."""
    if wall is None and not options.has_maximum and not (gains > 0).any():
        return []
    words = np.cumsum([0, *(count_words(text[a:b]) for a, b in pairwise(places))], dtype=float)
    starts = np.array(places)
    wall_words, wall_cost = wall or (math.inf, 0.0)
    least_words, least_chars = options.min_words or 0, options.min_chars or 0

    def cost(since: slice, end: int) -> Floats:
        lengths = words[end] - words[since]
        costs: Floats = wall_cost * np.maximum(lengths - wall_words, 0)
        for least, sizes in ((least_words, lengths), (least_chars, ends[end] - starts[since])):
            if least:
                costs += np.where(sizes < least, _SHORT_COST * (2 - sizes / least), 0)
        return costs

    horizon = _HORIZON * max(wall_words, least_words, least_chars)
    earliest = [0]
    for end, nearest in enumerate(words.searchsorted(words[1:] - horizon).tolist(), 1):
        start = min(max(earliest[-1], nearest), end - 1)
        while options.has_maximum and start < end - 1:
            if options.fits(text[places[start] : ends[end]], words[end] - words[start]):
                break
            start += 1
        earliest.append(start)

    while True:
        chosen = best_partition(gains, earliest, cost)
        # A tokenizer can count more in a text than in one that starts a word earlier.
        spans = pairwise([0, *chosen, len(places) - 1] if options.max_size else [])
        over = [
            (a, b) for a, b in spans if b - a > 1 and not options.fits(text[places[a] : ends[b]])
        ]
        if not over:
            return chosen
        for start, end in over:
            earliest[end] = start + 1
