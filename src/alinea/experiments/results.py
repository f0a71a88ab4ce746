"""From predictions to the figures that a result file holds. None of them quotes the text."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import hypot, isnan
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter
from scipy import stats

from alinea.experiments.measures import Floats, Prediction, Scores, score, unit_f1s
from alinea.experiments.sets import GapSet, Part, Protocol

SIGNIFICANCE = 0.05
FEWEST_SEEDS = 3
_DECIMALS = 4

Predictions = Mapping[str, Prediction]


class Spread(NamedTuple):
    mean: float
    deviation: float | None
    """Over seeds. One run has none."""


@dataclass(frozen=True)
class Row:
    scores: dict[str, Spread]
    seeds: int | None
    """None for a system that was not trained here."""
    chosen: dict[str, float]
    dev_f1: float | None
    groups: list[float]
    """F1 on each disjoint group, where the protocol has them."""
    undoubted: dict[str, Spread]
    """The scores without the protocol's doubtful documents, if there are any."""
    converged: Spread | None
    """Dev F1 over the points of the mean learning curve after its first epoch."""


@dataclass(frozen=True)
class Test:
    first: str
    second: str
    difference: float
    """The first's F1 less the second's, as a mean over the paired units."""
    p: float | None


@dataclass(frozen=True)
class Contest:
    wins: dict[str, tuple[int, int]]
    """The gaps that one system alone has right: those with no break, and those with one."""
    losses: dict[str, tuple[int, int]]


@dataclass(frozen=True)
class SetResult:
    data: str
    protocol: Protocol
    counts: dict[str, tuple[int, int]]
    """Each part's negative and positive gaps."""
    rows: dict[str, Row | None]
    """None for a system that has not been run."""
    tests: list[Test]
    contests: list[Contest]
    published: dict[str, dict[str, float]] = field(default_factory=dict)
    verdicts: list[tuple[str, str, str]] = field(default_factory=list)
    """Of each claim: the better system, the worse, and whether it held."""
    dropped: bool = False
    """Whether every system's breaks before an opening quotation mark were dropped."""


Results = dict[str, SetResult]
RESULTS = TypeAdapter(Results)


def summarise(
    gap_set: GapSet, predictions: Predictions, contests: Sequence[Sequence[str]]
) -> SetResult:
    test, protocol = gap_set.test, gap_set.protocol
    units = {
        name: np.mean([unit_f1s(test, protocol, row) for row in prediction.breaks], 0)
        for name, prediction in predictions.items()
    }
    parts = {"train": gap_set.train, "dev": gap_set.dev, "test": test}
    return SetResult(
        test.digest,
        protocol,
        {name: part.counts for name, part in parts.items()},
        {name: _row(gap_set, prediction, units[name]) for name, prediction in predictions.items()},
        [Test(a, b, *paired_test(units[a], units[b])) for a, b in combinations(units, 2)],
        [contest(test, {name: predictions[name] for name in names}) for names in contests],
    )


def paired_test(first: Floats, second: Floats) -> tuple[float, float | None]:
    """The mean difference, and the two-tailed paired t-test's p where it has one."""
    with warnings.catch_warnings(action="ignore"):
        p = float(stats.ttest_rel(first, second).pvalue)
    return _round(np.mean(first - second)), None if isnan(p) else float(f"{p:.3g}")


def verdict(result: SetResult, better: str, worse: str) -> str:
    """A difference counts when the t-test finds it and it is twice its error over the seeds."""
    ours, theirs = result.rows.get(better), result.rows.get(worse)
    if not (ours and theirs):
        return "not run"
    if any(row.seeds is not None and row.seeds < FEWEST_SEEDS for row in (ours, theirs)):
        return "too few seeds"
    test = next(t for t in result.tests if {t.first, t.second} == {better, worse})
    by_unit = test.difference if test.first == better else -test.difference
    overall = ours.scores["f1"].mean - theirs.scores["f1"].mean
    error = hypot(
        *((r.scores["f1"].deviation or 0) / (r.seeds or 1) ** 0.5 for r in (ours, theirs))
    )
    found = test.p is not None and test.p <= SIGNIFICANCE
    if not (found and abs(overall) > 2 * error and by_unit * overall > 0):
        return "within noise"
    return "held" if overall > 0 else "failed"


def correct(test: Part, predictions: Predictions) -> np.ndarray:
    """A row a system: where its probabilities, averaged over the seeds, give the right answer."""
    return np.array([(p.mean > p.threshold) == test.labels for p in predictions.values()])


def contest(test: Part, predictions: Predictions) -> Contest:
    def alone(flags: np.ndarray) -> dict[str, tuple[int, int]]:
        only = flags & (flags.sum(0) == 1)
        return {
            name: (int(row[~test.labels].sum()), int(row[test.labels].sum()))
            for name, row in zip(predictions, only, strict=True)
        }

    right = correct(test, predictions)
    return Contest(alone(right), alone(~right))


def _row(gap_set: GapSet, prediction: Prediction, units: Floats) -> Row:
    test, protocol, breaks = gap_set.test, gap_set.protocol, prediction.breaks
    sure = [not (protocol.doubtful and p.id.endswith(protocol.doubtful)) for p in test.passages]
    undoubted, converged = {}, None
    if any(sure) and not all(sure):
        part = Part([passage for passage, kept in zip(test.passages, sure, strict=True) if kept])
        gaps = np.repeat(sure, [len(passage.labels) for passage in test.passages])
        undoubted = _scores(part, protocol, breaks[:, gaps])
    if prediction.curve and (late := prediction.curve.epochs > 1).any():
        converged = _spread(prediction.curve.f1.mean(0)[late].tolist())
    moved = {} if prediction.threshold == 0.5 else {"threshold": prediction.threshold}
    return Row(
        _scores(test, protocol, breaks),
        len(breaks) if prediction.trained else None,
        prediction.chosen | moved,
        None if prediction.dev_f1 is None else _round(prediction.dev_f1),
        [_round(unit) for unit in units] if isinstance(protocol.f1, int) else [],
        undoubted,
        converged,
    )


def _scores(part: Part, protocol: Protocol, breaks: np.ndarray) -> dict[str, Spread]:
    by_seed = [score(part, protocol, row) for row in breaks]
    return dict(zip(Scores._fields, map(_spread, zip(*by_seed, strict=True)), strict=True))


def _spread(values: Sequence[float]) -> Spread:
    deviation = _round(np.std(values, ddof=1)) if len(values) > 1 else None
    return Spread(_round(np.mean(values)), deviation)


def _round(value: float | np.floating) -> float:
    return round(float(value), _DECIMALS)
