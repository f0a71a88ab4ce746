"""Words a second, side by side with the peers.

pip install chonky wtpsplit 'transformers==5.17.*'  # wtpsplit 2.2 fails on 5.27
python benchmarks/speed.py CORPUS [--model M] [--words 10000] [--peers NAME ...]
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from timing import PAGE, Prose, processor, seconds

from alinea import Segmenter
from alinea.scripts import count_words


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
        split(prose.part(PAGE))
        return count_words(text) / seconds(partial(split, text), 3)

    print(processor())
    ours = rate(Segmenter(arguments.model).split)
    print(f"{arguments.model}: {ours:,.0f} words/s", flush=True)
    with TemporaryDirectory() as scratch:
        for name in arguments.peers:
            peer = peers.load(name, Path(scratch))
            theirs, note = rate(peer.split), "" if peer.trained else ", untrained stand-in"
            print(
                f"{name}{note}: {theirs:,.0f} words/s; ours is {ours / theirs:.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
