"""The papers' two figures."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from alinea.experiments.results import Predictions
from alinea.experiments.sets import Part

_GAPS_SHOWN = 150


def plot_text(test: Part, predictions: Predictions, path: Path) -> None:
    """Probabilities along the longest passage, with each threshold and the author's breaks."""
    passage, span = max(zip(test.passages, test.spans, strict=True), key=lambda p: len(p[0].labels))
    figure = Figure((12, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="gap", ylabel="probability of a break")
    axes.set_title(passage.id, parse_math=False)
    breaks = np.flatnonzero(passage.labels[:_GAPS_SHOWN])
    axes.vlines(breaks, 0, 1, "lightgrey", label="the author's breaks")
    for name, prediction in predictions.items():
        (dots,) = axes.plot(prediction.mean[span][:_GAPS_SHOWN], ".", label=name)
        axes.axhline(prediction.threshold, color=dots.get_color(), linestyle=":")
    figure.legend(loc="outside right upper")
    figure.savefig(path)


def plot_curves(predictions: Predictions, path: Path) -> None:
    """The mean over the seeds, in a band of one standard deviation. With no curves, no file."""
    curves = {name: p.curve for name, p in predictions.items() if p.curve}
    if not curves:
        return
    figure = Figure((10, 5), layout="constrained")
    axes = figure.add_subplot(xlabel="epoch", ylabel="F1 on dev")
    for name, (epochs, f1) in curves.items():
        mean, deviation = f1.mean(0), f1.std(0, ddof=min(1, len(f1) - 1))
        (line,) = axes.plot(epochs, mean, ".-", label=name)
        axes.fill_between(
            epochs, mean - deviation, mean + deviation, fc=line.get_color(), alpha=0.15
        )
    figure.legend(loc="outside right upper")
    figure.savefig(path)
