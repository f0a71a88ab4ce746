"""Pk and WindowDiff, as counts that can be pooled over documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class WindowErrors(NamedTuple):
    windows: int
    pk: int
    """Windows in which only one side has a break."""
    window_diff: int
    """Windows in which the sides have different numbers of breaks."""


def window_errors(true: Sequence[bool], predicted: Sequence[bool]) -> WindowErrors:
    """Compares the N - 1 flags that say, of N units, whether a break follows each but the last.

    A window holds half as many flags as the mean true paragraph has units, and at least 2.
    """
    width = max(2, round((len(true) + 1) / (sum(true) + 1) / 2))
    totals = np.cumsum([[False, *true], [False, *predicted]], axis=1)
    theirs, ours = totals[:, width:] - totals[:, :-width]
    return WindowErrors(
        windows=len(theirs),
        pk=int(np.count_nonzero((theirs > 0) != (ours > 0))),
        window_diff=int(np.count_nonzero(theirs != ours)),
    )
