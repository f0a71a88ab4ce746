"""Trains each point of a grid once, keeps its predictions, and chooses among them on dev."""

import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch

from alinea.experiments.backbone import Backbone
from alinea.experiments.baselines import RULES, outliers, tuned
from alinea.experiments.bilstm import BiLstm
from alinea.experiments.measures import (
    Curve,
    Floats,
    Prediction,
    best_threshold,
    f1,
    read_prediction,
    write_prediction,
)
from alinea.experiments.plan import System
from alinea.experiments.sets import GapSet, Part, digest_of
from alinea.experiments.tasks import LongWindow, SentenceWindows, Task
from alinea.formats.saving import saving
from alinea.training.loop import fit
from alinea.training.run import Run, keep_tensors

_CORPUS = "corpus"
"""Where, in the data folder, a training recipe finds its data."""


class Outcome(NamedTuple):
    """All that is kept of a run."""

    checks: Floats
    """The epochs, with their fractions, at which dev was predicted."""
    curve: Floats
    """A row of dev probabilities for each check."""
    dev: Floats
    test: Floats
    """A row for each of the system's epochs; a single one under `patience`."""


@dataclass(frozen=True)
class Runner:
    gap_set: GapSet
    data: Path
    folder: Path

    def missing(self, system: System) -> list[System]:
        """The runs that the system still needs."""
        runs = (run for _, seeds in system.grid() for run in seeds if system.trained)
        return [run for run in runs if not self._file(run).exists()]

    def task(self, run: System) -> Task:
        if run.method == "bilstm":
            return BiLstm(run, self.gap_set.train, self.data)
        start = None
        if run.starts_from_recipe:
            start = Run(Path(run.start), self.data / _CORPUS, self.folder).trained()
        kind = SentenceWindows if run.method == "sentences" else LongWindow
        return kind(Backbone(run, start), self.gap_set.train, self.folder / "frozen")

    def train(self, run: System) -> None:
        """Resumes where an earlier call was cut off."""
        unfinished = self._file(run).with_suffix("")
        unfinished.mkdir(parents=True, exist_ok=True)
        outcome = _Training(self.task(run), self.gap_set, unfinished).outcome()
        with saving(self._file(run)) as stream:
            np.savez(
                stream, **{name: a.astype(np.float32) for name, a in outcome._asdict().items()}
            )
        shutil.rmtree(unfinished)

    def predict(self, system: System) -> Prediction:
        """For a system that misses no run."""
        if system.trained:
            return self._best(system)
        path, test = self._file(replace(system, published={}, sets=())), self.gap_set.test
        if not path.exists():
            write_prediction(path, self._untrained(system), test)
        return read_prediction(path, test)

    def _untrained(self, system: System) -> Prediction:
        if system.method in RULES:
            return Prediction(RULES[system.method](self.gap_set.test)[None])
        backbone = Backbone(system)

        def scores(part: Part) -> Floats:
            return outliers(backbone.sentence_vectors(part), system.context)

        return tuned(scores, self.gap_set, drop=False)

    def _best(self, system: System) -> Prediction:
        """The point, epoch and threshold with the best mean F1 on dev over the seeds."""
        dev, protocol, candidates = self.gap_set.dev, self.gap_set.protocol, []
        for values, runs in system.grid():
            outcomes = [self._outcome(run) for run in runs]
            for stop in range(len(outcomes[0].dev)):
                on_dev = [outcome.dev[stop] for outcome in outcomes]
                merit, threshold = best_threshold(dev, protocol, on_dev, system.threshold)
                epoch = (
                    {"epochs": sorted({*system.epochs})[stop]} if len(outcomes[0].dev) > 1 else {}
                )
                candidates.append((merit, threshold, values | epoch, runs, stop))
        merit, threshold, chosen, runs, stop = max(candidates, key=lambda candidate: candidate[0])
        outcomes = [self._outcome(run) for run in runs]
        points = [[f1(dev, protocol, row > threshold) for row in o.curve] for o in outcomes]
        shared = min(map(len, points))
        curve = Curve(outcomes[0].checks[:shared], np.array([row[:shared] for row in points]))
        on_test = np.stack([outcome.test[stop] for outcome in outcomes])
        return Prediction(on_test, threshold, True, chosen, merit, curve)

    def _outcome(self, run: System) -> Outcome:
        with np.load(self._file(run)) as kept:
            return Outcome(**kept)

    def _file(self, run: System) -> Path:
        """Named for its settings and its data, so that a changed run is never taken as done."""
        s = self.gap_set
        identity = asdict(run), s.protocol.f1, s.train.digest, s.dev.digest, s.test.digest
        return self.folder / "runs" / s.name / f"{digest_of(identity)}{run.start_digest[:8]}.npz"


class _Training:
    """Watches one run. What it has seen lies in files, and so outlives an interruption."""

    def __init__(self, task: Task, gap_set: GapSet, folder: Path) -> None:
        self.task, self.gap_set, self.folder, self.run = task, gap_set, folder, task.system
        self.stops = sorted({epoch * task.steps_an_epoch for epoch in self.run.epochs})
        last = self.stops[-1]
        self.checks = sorted({*range(self.run.check, last, self.run.check), *self.stops})
        task.schedule = replace(task.schedule, steps=last)
        self._merits: dict[int, float] = {}

    def outcome(self) -> Outcome:
        steps = fit(self.task, self.folder / "checkpoint.pt", self._levelled_off)
        checks, stops = [check for check in self.checks if check <= steps], self.stops
        if self.run.patience:
            stops = [self._best_check(steps)]
            best = safetensors.torch.load_file(self.folder / f"{stops[0]}.safetensors")
            self.task.load_state_dict(best, strict=False)
            self._keep("test", stops[0])
        epochs = np.array(checks) / self.task.steps_an_epoch
        return Outcome(
            epochs, self._kept("dev", checks), self._kept("dev", stops), self._kept("test", stops)
        )

    def _levelled_off(self, step: int) -> bool:
        if step not in self.checks:
            return False
        self._keep("dev", step)
        if not self.run.patience:
            if step in self.stops:
                self._keep("test", step)
            return False
        best = self._best_check(step)
        if best == step:
            trained = {n: p.detach() for n, p in self.task.named_parameters() if p.requires_grad}
            keep_tensors(trained, self.folder / f"{step}.safetensors")
        return self.checks.index(step) - self.checks.index(best) >= self.run.patience

    def _best_check(self, step: int) -> int:
        return max((check for check in self.checks if check <= step), key=self._merit)

    def _merit(self, check: int) -> float:
        """Systems with and without threshold moving share the run, so both count."""
        if check not in self._merits:
            scored = self.gap_set.dev, self.gap_set.protocol, [*self._kept("dev", [check])]
            self._merits[check] = sum(best_threshold(*scored, how)[0] for how in ("half", "any"))
        return self._merits[check]

    def _keep(self, part: str, step: int) -> None:
        probabilities = self.task.predict(getattr(self.gap_set, part))
        with saving(self.folder / f"{part}-{step}.npy") as stream:
            np.save(stream, probabilities)

    def _kept(self, part: str, steps: list[int]) -> Floats:
        return np.stack([np.load(self.folder / f"{part}-{step}.npy") for step in steps])
