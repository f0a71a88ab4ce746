"""Runs a recipe's systems on its sets, and writes what came of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from alinea.errors import InputError
from alinea.experiments import novels, plots, tables
from alinea.experiments.measures import write_prediction
from alinea.experiments.plan import Data, Plan, System
from alinea.experiments.results import RESULTS, Results, SetResult, summarise, verdict
from alinea.experiments.runs import Runner
from alinea.experiments.sets import GapSet, read_part, write_set
from alinea.formats.saving import save
from alinea.training.recipe import Source


@dataclass(frozen=True)
class _Entry:
    key: str
    """The set's name in the recipe. Its folds share it."""
    runner: Runner
    systems: dict[str, System]


class Experiment:
    def __init__(self, plan: Plan, data: Path, runs: Path) -> None:
        self.plan, self.data, self.folder = plan, data, runs / plan.name
        self.entries = [
            _Entry(
                key,
                Runner(gap_set, data, runs),
                {name: s for name, s in plan.systems.items() if key in (s.sets or [key])},
            )
            for key, described in plan.sets.items()
            for gap_set in _sets(key, described, data)
        ]

    def missing(self) -> list[tuple[str, Runner, System]]:
        """Each run that is not finished, once, with the first system that needs it."""
        runs: dict[str, tuple[str, Runner, System]] = {}
        for entry in self.entries:
            for name, system in entry.systems.items():
                for run in entry.runner.missing(system):
                    runs.setdefault(f"{entry.runner.gap_set.name} {run}", (name, entry.runner, run))
        return list(runs.values())

    def train(self, announce: Callable[[str], None]) -> None:
        runs = self.missing()
        for vectors in {run.vectors for *_, run in runs if run.vectors}:
            Source(vectors).files(self.data)  # A missing file should not show only after hours.
        for number, (name, runner, run) in enumerate(runs, 1):
            announce(f"run {number} of {len(runs)}: {runner.gap_set.name}, {name}")
            runner.train(run)

    def report(self, out: Path) -> Results:
        """Tables and plots go to `out`. Predictions and quoted text stay among the runs."""
        out.mkdir(parents=True, exist_ok=True)
        results = {entry.runner.gap_set.name: self._result(entry, out) for entry in self.entries}
        save(out / f"{self.plan.name}.json", RESULTS.dump_json(results, indent=1) + b"\n")
        save(
            out / f"{self.plan.name}.md", f"# {self.plan.name}\n\n{tables.report(results)}".encode()
        )
        return results

    def _result(self, entry: _Entry, out: Path) -> SetResult:
        runner, gap_set = entry.runner, entry.runner.gap_set
        done = {
            name: runner.predict(s) for name, s in entry.systems.items() if not runner.missing(s)
        }
        contests = [names for names in self.plan.contests if set(names) <= set(done)]
        folder, stem = self.folder / gap_set.name, f"{self.plan.name}-{gap_set.name}"
        write_set(gap_set, None, folder / "set")
        for name, prediction in done.items():
            write_prediction(folder / f"{quote(name, ' +')}.npz", prediction, gap_set.test)
        for number, names in enumerate(contests, 1):
            rivals = {name: done[name] for name in names}
            save(folder / f"cases-{number}.md", tables.cases(gap_set.test, rivals).encode())
            plots.plot_text(gap_set.test, rivals, out / f"{stem}-text-{number}.png")
        plots.plot_curves(done, out / f"{stem}-curves.png")

        result = summarise(gap_set, done, contests)
        claims = [
            (claim.better, claim.worse)
            for claim in self.plan.claims
            if entry.key in (claim.sets or [entry.key])
            and {claim.better, claim.worse} <= set(entry.systems)
        ]
        published = {name: s.published.get(gap_set.name, {}) for name, s in entry.systems.items()}
        return replace(
            result,
            rows={name: result.rows.get(name) for name in entry.systems},
            published={name: figures for name, figures in published.items() if figures},
            verdicts=[(*claim, verdict(result, *claim)) for claim in claims],
        )


def _sets(name: str, data: Data, folder: Path) -> Iterator[GapSet]:
    if not data.books:
        patterns = data.train, data.dev, data.test
        parts = (read_part(Source(pattern).files(folder), data.protocol) for pattern in patterns)
        whole = GapSet(name, data.protocol, *parts)
    elif name in novels.LANGUAGES:
        whole = novels.build(name, Source(data.books).files(folder)[0])
    else:
        raise InputError(f"{name}: only these are built from books: {', '.join(novels.LANGUAGES)}")
    train, dev = whole.train.thinned(data.train_gaps), whole.dev.thinned(data.dev_gaps)
    thinned = replace(whole, train=train, dev=dev, test=whole.test.thinned(data.test_gaps))
    if data.folds and (lost := whole.works.keys() - thinned.works.keys()):
        raise InputError(f"{name}: so few gaps leave nothing of the source {min(lost)} for a fold")
    yield from thinned.folds() if data.folds else [thinned]
