"""Adapts on the first half of each author's text, and scores the second half.

python benchmarks/adapt.py SET [--model M]
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from alinea import Segmenter
from alinea.adapt import adapt
from alinea.corpus import read_corpus
from alinea.evaluation.calibration import Trial
from alinea.evaluation.cases import present


def outcome(model, samples):
    trial = Trial(Segmenter(model), [present(sample) for sample in samples])
    return trial.outcome(trial.scored[0].calibration)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    by_author, gains = defaultdict(list), []
    for sample in read_corpus(arguments.set):
        by_author[sample.author].append(sample)
    for author, samples in by_author.items():
        shown, rest = samples[: len(samples) // 2], samples[len(samples) // 2 :]
        with TemporaryDirectory() as scratch:
            started, out = time.perf_counter(), Path(scratch, "adapted")
            method = adapt(shown, out, arguments.model).method
            spent = time.perf_counter() - started
            before, after = outcome(arguments.model, rest), outcome(out, rest)
        gains.append((after.f1 - before.f1, after.narrative_f1 - before.narrative_f1))
        print(author, method, f"{spent:.0f} s", *(f"{g:+.3f}" for g in gains[-1]), flush=True)
    f1, narrative = map(fmean, zip(*gains, strict=True))
    print(f"mean gain: F1 {f1:+.3f}, narrative F1 {narrative:+.3f}")


if __name__ == "__main__":
    main()
