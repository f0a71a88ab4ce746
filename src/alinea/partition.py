"""The exact dynamic programme that picks breaks under length limits."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Cost = Callable[[slice, int], Floats]
"""The cost of each paragraph that starts at one of some places and ends at another."""


def best_partition(gains: Floats, earliest: Sequence[int], cost: Cost) -> list[int]:
    """The inner places that give the most gain, less the cost of the paragraphs between them.

    Places run from 0, the start of the text, to its end. A paragraph that ends at place `j` may
    start no earlier than at `earliest[j]`, which is less than `j`.
    """
    best, previous = np.zeros(len(gains)), [0] * len(gains)
    for end in range(1, len(gains)):
        starts = slice(earliest[end], end)
        totals = best[starts] - cost(starts, end)
        choice = int(totals.argmax())
        best[end], previous[end] = totals[choice] + gains[end], starts.start + choice
    chosen = [previous[-1]]
    while chosen[-1]:
        chosen.append(previous[chosen[-1]])
    return chosen[-2::-1]
