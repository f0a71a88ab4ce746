"""`alinea train`: from a recipe to a model folder."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", type=Path, help="a TOML file")
    add("-o", "--output", type=Path, metavar="DIR", help="the model folder (default: RUNS/NAME)")
    add("--data", type=Path, metavar="DIR", help="where the data lies (default: by the recipe)")
    add("--runs", type=Path, default=Path("runs"), help="where checkpoints go (default: runs)")
    add("--delta", action="store_true", help="leave out the base, to be downloaded on first use")


def run(arguments: argparse.Namespace) -> int:
    from alinea.training.publish import publish
    from alinea.training.run import Run

    job = Run(arguments.recipe, arguments.data or arguments.recipe.parent, arguments.runs)
    out = arguments.output or arguments.runs / job.recipe.name
    for name, outcome in publish(job, out, arguments.delta).items():
        print(f"{name}: F1 {outcome.f1:.3f}, narrative F1 {outcome.narrative_f1:.3f}")
    print(f"The model is in {out}")
    return 0
