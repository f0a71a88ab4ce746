"""Logistic regression by Newton's method."""

import numpy as np
from numpy.typing import NDArray

from alinea.decode import probability
from alinea.partition import Floats

_STEPS, _TOLERANCE = 50, 1e-6


def fit_logistic(
    rows: Floats, outcomes: NDArray[np.bool_], penalty: float = 1.0, known: Floats | float = 0.0
) -> Floats:
    """The weights of the columns, each drawn towards 0 by a ridge `penalty`.

    They explain what is left over by the log-odds that are `known`.
    """
    weights = np.zeros(rows.shape[1])
    for _ in range(_STEPS):
        chances = probability(known + rows @ weights)
        curvature = (rows.T * chances * (1 - chances)) @ rows + penalty * np.eye(len(weights))
        step = np.linalg.solve(curvature, rows.T @ (outcomes - chances) - penalty * weights)
        weights += step / max(abs(step).max(), 1)  # A whole step from far off would overshoot.
        if abs(step).max() < _TOLERANCE:
            break
    return weights
