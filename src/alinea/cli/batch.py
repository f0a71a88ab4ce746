"""`alinea batch`: a corpus in, the same corpus with paragraphs out."""

import argparse
import sys
from pathlib import Path

from alinea.batch.plan import make_plan
from alinea.batch.run import Engine, Summary, locally, run_job
from alinea.batch.worker import Job
from alinea.cli.inputs import add_layout, add_reading, settings
from alinea.cli.shaping import add_shaping, open_segmenter, shaping
from alinea.errors import OptionError
from alinea.formats.writers import WRITERS
from alinea.options import Options

REJECTED = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a folder, JSON Lines (compressed too) or Parquet")
    add("output", type=Path, metavar="OUT", help="a folder, or a file of the input's format")
    add("--to", choices=WRITERS, help="the format for a folder's documents (default: their own)")
    add("--ray", action="store_true", help="run on the Ray cluster that this machine is in")
    add("--restart", action="store_true", help="forget what earlier runs have done")
    add_reading(parser)
    add_shaping(parser)
    add_layout(parser)


def run(arguments: argparse.Namespace) -> int:
    job = Job(arguments.model, Options(**shaping(arguments)), settings(arguments))
    plan = make_plan(arguments.input, arguments.output, arguments.to)
    engine = _engine(arguments)
    summary = run_job(plan, job, engine, restart=arguments.restart, quiet=arguments.quiet)
    if not arguments.quiet:
        written = f"{_count(summary.records, 'record')} written"
        print(
            f"{arguments.output}: {written}, {_count(summary.added, 'break')} added",
            file=sys.stderr,
        )
    if summary.rejected:
        print(f"alinea: {_rejects(summary, plan.rejects)}", file=sys.stderr)
    return REJECTED if summary.rejected else 0


def _engine(arguments: argparse.Namespace) -> Engine:
    # Made for Ray too, so that a bad model is one line here and not a failure on every worker.
    segmenter = open_segmenter(arguments)
    if not arguments.ray:
        return locally(segmenter)
    if arguments.threads or arguments.device != "cpu":
        raise OptionError(
            "--ray runs a worker on each core of the cluster; leave out --threads and --device"
        )
    from alinea.batch.cluster import connect, on_ray

    connect()
    return on_ray


def _rejects(summary: Summary, path: Path) -> str:
    first = summary.first_reject or {}
    place = "".join(f", {unit} {first[unit]}" for unit in ("line", "row") if unit in first)
    return (
        f"{_count(summary.rejected, 'reject')}, listed in {path};"
        f" the first is {first['file']}{place}: {first['reason']}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
