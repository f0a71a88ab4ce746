"""From each document's counts to a set's scores, with intervals."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from alinea.evaluation.cases import Case, Setting
from alinea.evaluation.counts import Counts, Tally, count
from alinea.evaluation.windows import WindowErrors, window_errors
from alinea.scripts import UNSPACED

RESAMPLES = 1000
LONG_PARAGRAPH = 300
# Words, or the characters of Japanese and Chinese. Sentences would depend on who finds them.
_UNIT = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


@dataclass(frozen=True)
class Result:
    """How a system did on one document."""

    case: Case
    counts: Counts
    errors: WindowErrors
    true_lengths: list[int]
    predicted_lengths: list[int]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None
    """95%, from resampling the documents. A single document has none."""


@dataclass(frozen=True)
class Lengths:
    median_words: float
    share_over_300_words: float


@dataclass(frozen=True)
class Summary:
    data: str
    """A digest of the texts and their true breaks."""
    documents: int
    true_breaks: int
    predicted_breaks: int
    scores: dict[str, Estimate]
    lengths: Lengths
    authors_lengths: Lengths


def score(case: Case, starts: Sequence[int]) -> Result:
    """Scores the rising offsets at which a system starts paragraphs in `case.text`."""
    predicted: list[int] = []
    true_lengths: list[int] = []
    predicted_lengths: list[int] = []
    errors = [WindowErrors(0, 0, 0)]
    for span in case.spans:
        words = [word.start() for word in _UNIT.finditer(case.text, *span)]
        inside = _inside(starts, *span)
        theirs, ours = _lengths(words, _inside(case.breaks, *span)), _lengths(words, inside)
        predicted += inside
        true_lengths += theirs
        predicted_lengths += ours
        errors.append(window_errors(_flags(theirs), _flags(ours)))
    return Result(
        case,
        count(case.breaks, predicted, case.text),
        WindowErrors(*np.sum(errors, axis=0).tolist()),
        true_lengths,
        predicted_lengths,
    )


def summarise(results: Sequence[Result], setting: Setting = Setting.FLAT, seed: int = 0) -> Summary:
    """Pools the counts of one or more documents."""
    rows = np.array(
        [[*r.counts.breaks, *r.counts.narrative, *r.errors, len(r.true_lengths)] for r in results]
    )
    chance = np.random.default_rng(seed)
    resampled = [
        _scores(rows[chance.integers(len(rows), size=len(rows))], setting) for _ in range(RESAMPLES)
    ]
    scores = {}
    for name, value in _scores(rows, setting).items():
        low, high = np.percentile([draw[name] for draw in resampled], [2.5, 97.5]).tolist()
        scores[name] = Estimate(value, (low, high) if len(rows) > 1 else None)

    digest = hashlib.sha256()
    for result in results:
        digest.update(result.case.text.encode(errors="surrogatepass"))
        digest.update(repr(result.case.breaks).encode())
    return Summary(
        data=digest.hexdigest()[:8],
        documents=len(results),
        true_breaks=sum(result.counts.breaks.true for result in results),
        predicted_breaks=sum(result.counts.breaks.predicted for result in results),
        scores=scores,
        lengths=describe([*chain.from_iterable(r.predicted_lengths for r in results)]),
        authors_lengths=describe([*chain.from_iterable(r.true_lengths for r in results)]),
    )


def _scores(rows: NDArray[np.int64], setting: Setting) -> dict[str, float]:
    *totals, windows, pk, window_diff, paragraphs = rows.sum(axis=0).tolist()
    breaks, narrative = Tally(*totals[:3]), Tally(*totals[3:])
    if setting is Setting.INTACT:
        return {"new_breaks_per_100": 100 * breaks.predicted / paragraphs}
    scores = {"precision": breaks.precision, "recall": breaks.recall, "f1": breaks.f1}
    if setting is not Setting.UNPUNCTUATED:
        scores["narrative_f1"] = narrative.f1
    return scores | {"pk": pk / max(windows, 1), "window_diff": window_diff / max(windows, 1)}


def _inside(offsets: Sequence[int], start: int, end: int) -> Sequence[int]:
    return offsets[bisect_right(offsets, start) : bisect_left(offsets, end)]


def _lengths(words: Sequence[int], breaks: Sequence[int]) -> list[int]:
    """Words in each paragraph. A break inside a word counts as one after it."""
    edges = sorted({0, *(bisect_left(words, offset) for offset in breaks), len(words)})
    return [end - start for start, end in pairwise(edges)] or [0]


def _flags(lengths: Sequence[int]) -> list[bool]:
    return [word == length - 1 for length in lengths for word in range(length)][:-1]


def describe(lengths: Sequence[int]) -> Lengths:
    long = sum(length > LONG_PARAGRAPH for length in lengths)
    return Lengths(median(lengths), long / len(lengths))
