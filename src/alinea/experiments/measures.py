"""The papers' scores, on a set's own gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from alinea.errors import InputError
from alinea.evaluation.counts import Tally
from alinea.evaluation.windows import window_errors
from alinea.experiments.sets import Flags, Part, Protocol
from alinea.formats.saving import saving

Floats = NDArray[np.float64]

THRESHOLDS: dict[str, Sequence[float]] = {
    "half": [0.5],
    "moved": [step / 100 for step in range(50, -1, -1)],
    "any": [step / 100 for step in range(99, 0, -1)],
}


class Scores(NamedTuple):
    f1: float
    narrative_f1: float
    pk: float


class Curve(NamedTuple):
    epochs: Floats
    f1: Floats
    """On dev, with a row for each seed."""


@dataclass(frozen=True)
class Prediction:
    """What one system says of a test part."""

    probabilities: Floats
    """A row for each seed."""
    threshold: float = 0.5
    trained: bool = False
    """Whether another seed would give other probabilities."""
    chosen: dict[str, float] = field(default_factory=dict)
    """The settings that were chosen on dev, besides the threshold."""
    dev_f1: float | None = None
    curve: Curve | None = None

    @property
    def breaks(self) -> Flags:
        return self.probabilities > self.threshold

    @property
    def mean(self) -> Floats:
        mean: Floats = self.probabilities.mean(0)
        return mean


def tally(true: Flags, predicted: Flags) -> Tally:
    return Tally(int((true & predicted).sum()), int(true.sum()), int(predicted.sum()))


def unit_f1s(part: Part, protocol: Protocol, breaks: Flags) -> list[float]:
    """F1 on each of the units that the t-tests pair: documents, or groups of them."""
    spans = part.documents
    if isinstance(protocol.f1, int):
        count = min(protocol.f1, len(spans))
        starts = [spans[index * len(spans) // count].start for index in range(count)]
        spans = [slice(*span) for span in pairwise([*starts, len(breaks)])]
    return [tally(part.labels[span], breaks[span]).f1 for span in spans]


def f1(part: Part, protocol: Protocol, breaks: Flags) -> float:
    if protocol.f1 == "pooled":
        return tally(part.labels, breaks).f1
    return fmean(unit_f1s(part, protocol, breaks))


def score(part: Part, protocol: Protocol, breaks: Flags) -> Scores:
    errors = [window_errors(part.labels[s].tolist(), breaks[s].tolist()) for s in part.spans]
    return Scores(
        f1(part, protocol, breaks),
        tally(part.labels[part.narrative], breaks[part.narrative]).f1,
        sum(error.pk for error in errors) / max(sum(error.windows for error in errors), 1),
    )


def best_threshold(
    dev: Part, protocol: Protocol, probabilities: Sequence[Floats], candidates: str
) -> tuple[float, float]:
    """The best mean F1 over the seeds, and the highest threshold that gives it."""
    return max(
        (fmean(f1(dev, protocol, row > threshold) for row in probabilities), threshold)
        for threshold in THRESHOLDS[candidates]
    )


def write_prediction(path: Path, prediction: Prediction, test: Part) -> None:
    rows, threshold, trained = prediction.probabilities, prediction.threshold, prediction.trained
    path.parent.mkdir(parents=True, exist_ok=True)
    with saving(path) as stream:
        np.savez(stream, probabilities=rows, threshold=threshold, trained=trained, data=test.digest)


def read_prediction(path: Path, test: Part) -> Prediction:
    try:
        with np.load(path) as kept:
            data, rows = str(kept["data"]), kept["probabilities"]
            prediction = Prediction(rows, float(kept["threshold"]), bool(kept["trained"]))
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        raise InputError(f"{path}: not predictions that `alinea experiment` wrote") from error
    if data != test.digest:
        raise InputError(f"{path}: these predictions are for another test set")
    return prediction
