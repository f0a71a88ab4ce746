"""Results and example cases as Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np

from alinea.experiments.results import Predictions, Results, Row, SetResult, Spread, correct
from alinea.experiments.sets import Flags, Part

_SCORES = {"f1": "F1", "narrative_f1": "narrative F1", "pk": "Pk"}
_CASES_A_KIND = 2


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns that are empty throughout are left out."""
    cells = [[str(cell) for cell in row] for row in rows]
    kept = [index for index in range(len(headings)) if any(row[index] for row in cells)]
    lines = [headings, ["---"] * len(headings), *cells] if cells else []
    return "".join(f"| {' | '.join(line[index] for index in kept)} |\n" for line in lines)


def report(results: Results) -> str:
    blocks = []
    for name, result in results.items():
        sections = {
            "Claims": claims({name: result}),
            "F1 on each group": _groups(result),
            "Dev F1 after the first epoch": _converged(result),
            "Two-tailed paired t-tests": _tests(result),
            "Gaps that one system alone has right or wrong": "\n".join(_contests(result)),
        }
        sizes = ", ".join(f"{part} {sum(n):,}" for part, n in result.counts.items() if sum(n))
        blocks += [f"## {name}\n", f"Gaps: {sizes}.\n", scores(result)]
        blocks += ["Breaks before an opening quotation mark are dropped.\n"] * result.dropped
        blocks += [f"### {title}\n\n{body}" for title, body in sections.items() if body]
    return "\n".join(blocks)


def scores(result: SetResult) -> str:
    def line(name: str, row: Row | None) -> list[object]:
        figures = result.published.get(name, {})
        theirs = [f"{figures[key]:<05}" if key in figures else "" for key in ("f1", "pk")]
        if row is None:
            return [name, *theirs, "not run", *[""] * (len(headings) - 4)]
        ours = [_spread(row.scores[key]) for key in _SCORES]
        undoubted = " / ".join(f"{spread.mean:.3f}" for spread in row.undoubted.values())
        chosen = ", ".join(f"{setting} {value:g}" for setting, value in row.chosen.items())
        on_dev = "" if row.dev_f1 is None else f"{row.dev_f1:.3f}"
        return [name, *theirs, *ours, undoubted, row.seeds or "", chosen, on_dev]

    headings = ["system", "paper's F1", "paper's Pk", *_SCORES.values()]
    headings += [
        f"the three without {result.protocol.doubtful}",
        "seeds",
        "chosen on dev",
        "dev F1",
    ]
    return table(headings, (line(name, row) for name, row in result.rows.items()))


def claims(results: Results) -> str:
    verdicts: dict[str, dict[str, str]] = {}
    for name, result in results.items():
        for better, worse, verdict in result.verdicts:
            verdicts.setdefault(f"{better} beats {worse}", {})[name] = verdict
    rows = ([claim, *(by.get(name, "") for name in results)] for claim, by in verdicts.items())
    return table(["claim", *results], rows)


def _groups(result: SetResult) -> str:
    groups = {name: row.groups for name, row in result.rows.items() if row and row.groups}
    rows = enumerate(zip(*groups.values(), strict=True), 1)
    return table(["group", *groups], ([n, *(f"{f1:.3f}" for f1 in row)] for n, row in rows))


def _converged(result: SetResult) -> str:
    spreads = {name: row.converged for name, row in result.rows.items() if row and row.converged}
    return table(["system", "F1"], ((name, _spread(spread)) for name, spread in spreads.items()))


def _tests(result: SetResult) -> str:
    rows = (
        (test.first, test.second, f"{test.difference:+.3f}", "none" if test.p is None else test.p)
        for test in result.tests
    )
    return table(["first", "second", "mean difference in F1", "p"], rows)


def _contests(result: SetResult) -> Iterator[str]:
    headings = ["system", "wins, no break", "wins, break", "losses, no break", "losses, break"]
    for contest in result.contests:
        yield table(headings, ([n, *contest.wins[n], *contest.losses[n]] for n in contest.wins))


def _spread(spread: Spread) -> str:
    return f"{spread.mean:.3f}" + ("" if spread.deviation is None else f" ± {spread.deviation:.3f}")


def cases(test: Part, predictions: Predictions) -> str:
    """Gaps drawn at random from each way in which the systems agree, differ or are flipped."""
    right, random = correct(test, predictions), Random(0)
    kinds: dict[str, Flags] = {}
    for pattern in np.unique(right, axis=1).T[::-1]:
        winners = ", ".join(name for name, won in zip(predictions, pattern, strict=True) if won)
        kinds[f"right: {winners or 'none'}"] = (pattern == right.T).all(1)
    for name, p in predictions.items():
        kinds[f"flipped by the threshold of {name}"] = (p.mean > p.threshold) != (p.mean > 0.5)
    rows = []
    for kind, flags in kinds.items():
        for label in (True, False):
            gaps = np.flatnonzero(flags & (test.labels == label)).tolist()
            for gap in random.sample(gaps, min(len(gaps), _CASES_A_KIND)):
                chances = (f"{p.mean[gap]:.3f}" for p in predictions.values())
                rows.append([kind, int(label), *map(_as_text, test.pairs[gap]), *chances])
    return table(["case", "label", "before", "after", *predictions], rows)


def _as_text(sentence: str) -> str:
    return "".join(f"\\{mark}" if mark in "\\`*_[]<>|&~$" else mark for mark in sentence)
