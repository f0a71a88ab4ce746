"""`alinea compare`: models side by side on a set's own gaps, with paired tests and cases."""

import argparse
from pathlib import Path

from alinea.errors import OptionError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("systems", nargs="+", metavar="SYSTEM", help="a model, or an experiment's .npz file")
    add("--set", type=Path, required=True, metavar="DIR", help="a folder with dev* and test*")
    add("--cases", action="store_true", help="also print example cases")
    add("--plot", type=Path, metavar="PNG", help="draw the probabilities along a text")
    add("--json", action="store_true", help="print JSON")
    add("--threads", type=int, metavar="N", help="default: all cores")


def run(arguments: argparse.Namespace) -> int:
    from alinea.experiments import tables
    from alinea.experiments.comparison import compare
    from alinea.experiments.results import RESULTS
    from alinea.experiments.sets import read_set

    if arguments.json and arguments.cases:
        raise OptionError("--cases prints Markdown; leave out --json")
    if arguments.plot and arguments.plot.suffix.lower() != ".png":
        raise OptionError(f"--plot writes PNG; give {arguments.plot} the extension .png")
    gap_set = read_set(arguments.set)
    result, predictions = compare(arguments.systems, gap_set, arguments.threads)
    results = {gap_set.name: result}
    print(
        RESULTS.dump_json(results, indent=1).decode() if arguments.json else tables.report(results)
    )
    if arguments.cases:
        print(f"### Cases\n\n{tables.cases(gap_set.test, predictions)}")
    if arguments.plot:
        from alinea.experiments.plots import plot_text

        plot_text(gap_set.test, predictions, arguments.plot)
    return 0
