"""The accuracy tables of docs/models.md, through the public API at default settings.

python benchmarks/accuracy.py SET... [--model M] [--also intact walls unpunctuated british]
python benchmarks/accuracy.py SET... --peer chonky
"""

import argparse
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from alinea import Segmenter
from alinea.corpus import read_corpus
from alinea.evaluation.cases import Setting, present
from alinea.evaluation.scores import score, summarise
from alinea.models.runtime import Model
from alinea.training.augment import british


def remember_windows() -> None:
    """The model reads flat, intact and walled text alike, so it need run only once."""
    run, seen = Model.score, {}

    def remembered(model, ids, positions):
        key = (model.folder, ids.tobytes(), positions.tobytes())
        if key not in seen:
            seen[key] = run(model, ids, positions)
        return seen[key]

    Model.score = remembered


def ours(model):
    segmenter = Segmenter(model)
    return lambda texts: ([p.start for p in found] for found in segmenter.split_many(texts))


def theirs(name, scratch):
    import peers

    peer = peers.load(name, scratch, stride=64)
    if not peer.trained:
        raise SystemExit(f"{name}'s weights could not be downloaded, so it was not scored")

    def starts(text):
        ends = accumulate(map(len, peer.split(text)))
        return sorted({len(text) - len(text[end:].lstrip()) for end in ends})

    return lambda texts: map(starts, texts)


def report(system, path: Path, how: str) -> None:
    samples = list(read_corpus(path))
    if how == "british":
        samples = [replace(s, paragraphs=list(map(british, s.paragraphs))) for s in samples]
    setting = Setting.FLAT if how == "british" else Setting(how)
    cases = [case for sample in samples if (case := present(sample, setting)).spans]
    found = system(case.text for case in cases)
    summary = summarise(list(map(score, cases, found)), setting)
    cells = [f"{name} {estimate.value:.3f}" for name, estimate in summary.scores.items()]
    if (f1 := summary.scores.get("f1")) and f1.interval:
        cells.append("F1 from {:.3f} to {:.3f}".format(*f1.interval))
    if how == "flat":
        for name, each in (("ours", summary.lengths), ("authors'", summary.authors_lengths)):
            cells.append(
                f"{name}: median {each.median_words}, {each.share_over_300_words:.1%} long"
            )
    print(path.name, how, *cells, sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--peer", help="chonky, chonky-modernbert or sat-3l")
    parser.add_argument("--also", nargs="+", default=[], choices=[*Setting, "british"])
    arguments = parser.parse_args()
    remember_windows()
    with TemporaryDirectory() as scratch:
        system = theirs(arguments.peer, Path(scratch)) if arguments.peer else ours(arguments.model)
        for path in arguments.sets:
            for how in ["flat", *arguments.also]:
                report(system, path, how)


if __name__ == "__main__":
    main()
