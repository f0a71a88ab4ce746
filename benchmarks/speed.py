"""Words a second, side by side with the peers.

pip install chonky wtpsplit 'transformers==5.17.*'  # wtpsplit 2.2 fails on 5.27
python benchmarks/speed.py CORPUS [--model M] [--words 10000] [--peers NAME ...]
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import peers
from timing import PAGE, Prose, processor, seconds

from alinea import Segmenter
from alinea.scripts import count_words

ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="English prose, as `alinea evaluate` reads it")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--peers", nargs="+", choices=peers.NAMES, default=peers.NAMES)
    arguments = parser.parse_args()
    prose = Prose(arguments.corpus)
    text = prose.part(arguments.words)

    def rate(split) -> float:
        return count_words(text) / seconds(partial(split, text))

    print(processor())
    segmenter = Segmenter(arguments.model)
    with TemporaryDirectory() as scratch:
        for name in arguments.peers:
            peer = peers.load(name, Path(scratch))
            for split in (segmenter.split, peer.split):
                split(prose.part(PAGE))
            # In turns, as a shared machine's speed drifts.
            rounds = [(rate(segmenter.split), rate(peer.split)) for _ in range(ROUNDS)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            note = "" if peer.trained else ", untrained stand-in"
            print(f"{name}{note}: {theirs:,.0f} words/s", end="; ")
            print(f"{arguments.model}: {ours:,.0f}, or {ours / theirs:.1f} times", flush=True)


if __name__ == "__main__":
    main()
