"""`alinea experiment`: a recipe's systems, grids and seeds, down to tables and plots."""

import argparse
import sys
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", type=Path, help="a TOML file")
    add("-o", "--output", type=Path, metavar="DIR", help="tables and plots (default: RUNS/NAME)")
    add("--data", type=Path, metavar="DIR", help="where the data lies (default: by the recipe)")
    add("--runs", type=Path, default=Path("runs"), help="where runs are kept (default: runs)")
    add("--no-training", action="store_true", help="report the baselines and the finished runs")


def run(arguments: argparse.Namespace) -> int:
    from transformers import logging

    from alinea.experiments.experiment import Experiment
    from alinea.experiments.plan import read_plan
    from alinea.experiments.tables import scores

    # Every run loads its encoder, and would list the weights that it does not use.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    data = arguments.data or arguments.recipe.parent
    experiment = Experiment(read_plan(arguments.recipe), data, arguments.runs)
    if not arguments.no_training:
        experiment.train(lambda line: print(line, file=sys.stderr))
    out = arguments.output or experiment.folder
    for name, result in experiment.report(out).items():
        print(f"{name}\n\n{scores(result)}")
    print(f"Tables and plots are in {out}, predictions and cases in {experiment.folder}")
    return 0
