"""Fits the decoder's settings to one writer: a threshold for each kind of gap, and a length."""

from dataclasses import replace

import numpy as np

from alinea.decode import Calibration, probability
from alinea.dialogue import Marked, marked
from alinea.evaluation.calibration import Trial
from alinea.logistic import fit_logistic
from alinea.partition import Floats
from alinea.scripts import count_words

_SPREAD_OF_WRITERS = 0.5  # In log-odds. It keeps a few pages from moving a threshold far.
_PARAGRAPHS_TO_HALF_TRUST = 40


def fit_manner(calibration: Calibration, trial: Trial) -> Calibration:
    """Moves each threshold by how much more often the writer breaks there than the model expects.

    Writers differ most in what they do around speech, so one shift for all gaps gains nothing.
    """
    pairs = [(case, s.gaps[0]) for case, s in zip(trial.cases, trial.scored, strict=True)]
    log_odds = np.concatenate([gaps.log_odds for _, gaps in pairs])
    breaks = np.concatenate([np.isin(gaps.offsets, case.breaks) for case, gaps in pairs])
    kinds = np.array([marked(c.text, at) for c, gaps in pairs for at in gaps.offsets.tolist()], int)
    columns = np.eye(4)[kinds]
    shifts = fit_logistic(columns, breaks, _SPREAD_OF_WRITERS**-2, log_odds)

    lengths = [count_words(p) for case in trial.cases for p in case.sample.paragraphs]
    trust = len(lengths) / (len(lengths) + _PARAGRAPHS_TO_HALF_TRUST)
    in_narrative = probability(log_odds[kinds == Marked.NEITHER] + shifts[Marked.NEITHER])
    aims = np.array(calibration.thresholds)
    if len(in_narrative):
        aims[Marked.NEITHER] += trust * (_best_threshold(in_narrative) - calibration.threshold)
    threshold, *beside_dialogue = map(_moved, aims, shifts)
    long = float(np.percentile(lengths, 95))
    return replace(
        calibration,
        threshold=threshold,
        dialogue_thresholds=tuple(beside_dialogue),
        word_threshold=_moved(calibration.word_threshold, shifts[Marked.NEITHER]),
        wall_words=round(calibration.wall_words ** (1 - trust) * long**trust),
    )


def _best_threshold(chances: Floats) -> float:
    """The one with the best F1 that these probabilities lead us to expect."""
    falling = np.sort(chances)[::-1]
    return float(
        falling[(falling.cumsum() / (falling.sum() + np.arange(len(falling)) + 1)).argmax()]
    )


def _moved(threshold: float, shift: float) -> float:
    moved = probability(np.log(threshold / (1 - threshold)) - shift)
    return round(float(np.clip(moved, 0.01, 0.99)), 3)
