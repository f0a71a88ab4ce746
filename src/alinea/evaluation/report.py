"""Scores as a table to read, or as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version

from alinea.evaluation.scores import RESAMPLES, Estimate, Summary

_HEADINGS = {
    "f1": "F1",
    "narrative_f1": "narrative F1",
    "pk": "Pk",
    "window_diff": "WindowDiff",
    "new_breaks_per_100": "new breaks per 100 paragraphs",
}

Rows = Sequence[tuple[str, Summary]]


def signature(settings: Mapping[str, object]) -> str:
    """All that a score depends on, but for the data. Settings of None are left out."""
    everything = {"alinea": version("alinea"), **settings, "resamples": RESAMPLES}
    return "|".join(f"{name}:{value}" for name, value in everything.items() if value is not None)


def as_json(rows: Rows, signed: str) -> str:
    sets = [{"name": name, **asdict(summary)} for name, summary in rows]
    return json.dumps({"signature": signed, "sets": sets}, indent=2)


def as_table(rows: Rows, signed: str) -> str:
    """A block a set, so that it fits a terminal."""
    lines = []
    for name, summary in rows:
        ours, theirs = summary.lengths, summary.authors_lengths
        cells = {_HEADINGS.get(key, key): _format(value) for key, value in summary.scores.items()}
        cells["median words"] = f"{ours.median_words:g} (authors: {theirs.median_words:g})"
        cells["over 300 words"] = (
            f"{ours.share_over_300_words:.1%} (authors: {theirs.share_over_300_words:.1%})"
        )
        width = max(map(len, cells))
        lines.append(
            f"{name}  documents:{summary.documents}  true breaks:{summary.true_breaks}"
            f"  predicted:{summary.predicted_breaks}  data:{summary.data}"
        )
        lines += (f"  {heading:<{width}}  {cell}" for heading, cell in cells.items())
        lines.append("")
    return "\n".join([*lines, signed])


def _format(estimate: Estimate) -> str:
    if estimate.interval is None:
        return f"{estimate.value:.3f}"
    low, high = estimate.interval
    return f"{estimate.value:.3f} [{low:.3f}, {high:.3f}]"
