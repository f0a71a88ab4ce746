"""Estimates an experiment's hours on one core, from rates measured on a few hundred gaps.

    python benchmarks/papers.py DATA recipes/papers/iikura-small.toml ...

It takes every run to go on to its last epoch, so stopping early makes a recipe cheaper.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch
from transformers import logging

from alinea.experiments.experiment import Experiment
from alinea.experiments.plan import System, read_plan
from alinea.experiments.runs import Runner
from alinea.experiments.tasks import SentenceWindows
from alinea.training.loop import fit

SAMPLE_GAPS = 200


class Costs(NamedTuple):
    """Seconds a token."""

    freezing: float
    training: float
    predicting: float


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def measure(runner: Runner, run: System) -> Costs:
    sample = runner.gap_set.train.thinned(SAMPLE_GAPS)
    task = replace(runner, gap_set=replace(runner.gap_set, train=sample)).task(run)
    task.schedule = replace(task.schedule, steps=task.steps_an_epoch)
    freezing = 0.0
    if isinstance(task, SentenceWindows):
        freezing = seconds(partial(task.backbone.lower_output, task.train_windows.rows))
    training = seconds(partial(fit, task, runner.folder / "checkpoint.pt"))
    predicting = seconds(partial(task.predict, sample))
    costs = Costs(*(spent / task.tokens for spent in (freezing, training, predicting)))
    rates = (f"{name} {1 / cost:,.0f}" for name, cost in costs._asdict().items() if cost)
    print(f"  {run.method}, {run.encoder}, tokens/s: {', '.join(rates)}", flush=True)
    return costs


def estimate(experiment: Experiment, known: dict[object, Costs]) -> float:
    total, sizes = 0.0, {}
    for _, runner, run in experiment.missing():
        s, kind = runner.gap_set, (run.method, run.encoder, run.frozen)
        costs = known[kind] = known.get(kind) or measure(runner, run)
        dev, test = (len(part.labels) / len(s.train.labels) for part in (s.dev, s.test))
        tokens_read = s.name, kind, run.layout.replace("*", "")
        if tokens_read not in sizes:
            task = runner.task(replace(run, frozen=0))
            sizes[tokens_read] = task.tokens, task.steps_an_epoch
            total += task.tokens * (1 + dev + test) * costs.freezing
        tokens, steps = sizes[tokens_read]
        epochs = run.tokens / tokens if run.tokens else max(run.epochs)
        predicted = (epochs * steps // run.check + 1) * dev + len(run.epochs) * test
        total += tokens * (epochs * costs.training + predicted * costs.predicting)
    return total


def main(data: Path, *recipes: Path) -> None:
    torch.set_num_threads(1)
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    known: dict[object, Costs] = {}
    for recipe in recipes:
        with TemporaryDirectory() as runs:
            experiment = Experiment(read_plan(recipe), data, Path(runs))
            hours = estimate(experiment, known) / 3600
            print(f"{recipe.stem}: {len(experiment.missing())} runs, at most {hours:.1f} hours")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
