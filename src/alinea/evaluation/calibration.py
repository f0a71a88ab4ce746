"""Chooses the decoder's settings on paragraphed text. The model runs once; decoding is cheap."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from alinea.blocks import Block
from alinea.decode import Calibration, decode
from alinea.evaluation.cases import Case
from alinea.evaluation.counts import pool
from alinea.evaluation.scores import describe, score
from alinea.options import Options
from alinea.segmenter import Segmenter

_THRESHOLDS = [step / 40 for step in range(2, 33)]
_WALL_WORDS = [80.0, 120.0, 160.0, 200.0, 240.0, 300.0, 400.0, 600.0]
_MEDIAN_TOLERANCE = 0.25
# Where F1 and lengths pull apart, lengths win: these prices are far above what F1 could repay.
_PRICE_OF_A_WRONG_MEDIAN, _PRICE_OF_WALLS = 1.0, 2.0


class Outcome(NamedTuple):
    f1: float
    narrative_f1: float
    length_penalty: float


class Trial:
    """One set of flat documents, scored by a model and ready to be decoded in any way."""

    def __init__(self, segmenter: Segmenter, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.scored = list(segmenter.score([Block(case.text)] for case in cases))

    def outcome(self, calibration: Calibration) -> Outcome:
        results = []
        for case, (blocks, gaps, *_) in zip(self.cases, self.scored, strict=True):
            (breaks,) = decode(blocks, gaps, calibration, Options())
            results.append(score(case, [new.start for new in breaks]))
        ours = describe([n for result in results for n in result.predicted_lengths])
        theirs = describe([n for result in results for n in result.true_lengths])
        off = abs(ours.median_words / max(theirs.median_words, 1) - 1) - _MEDIAN_TOLERANCE
        walls = ours.share_over_300_words - theirs.share_over_300_words
        return Outcome(
            pool(result.counts.breaks for result in results).f1,
            pool(result.counts.narrative for result in results).f1,
            _PRICE_OF_A_WRONG_MEDIAN * max(off, 0) + _PRICE_OF_WALLS * max(walls, 0),
        )


def calibrate(punctuated: Sequence[Trial], unpunctuated: Sequence[Trial]) -> Calibration:
    """The settings with the best mean F1 among those that keep the authors' lengths."""
    best = Calibration()
    if punctuated:
        best = _climb(best, "threshold", _THRESHOLDS, punctuated)
        best = _climb(best, "wall_words", _WALL_WORDS, punctuated)
        best = _climb(best, "threshold", _THRESHOLDS, punctuated)
    return _climb(best, "word_threshold", _THRESHOLDS, unpunctuated) if unpunctuated else best


def _climb(
    start: Calibration, name: str, values: Sequence[float], trials: Iterable[Trial]
) -> Calibration:
    """Walks each way from the present value until two steps in a row bring nothing."""

    def changed(value: Any) -> Calibration:
        return replace(start, **{name: value})

    def merit(value: float) -> float:
        outcomes = [trial.outcome(changed(value)) for trial in trials]
        return fmean(outcome.f1 - outcome.length_penalty for outcome in outcomes)

    present = best = getattr(start, name)
    most = merit(present)
    for side in ([v for v in values if v > present], [v for v in values if v < present][::-1]):
        misses = 0
        for value in side:
            if (found := merit(value)) > most:
                best, most, misses = value, found, 0
            elif (misses := misses + 1) == 2:
                break
    return changed(best)
