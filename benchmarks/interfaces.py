"""Times the Python API and the command on one language's prose, with peak memory.

python benchmarks/interfaces.py CORPUS [--words 100000] [--huge]
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from timing import PAGE, Prose, processor, seconds

from alinea import Segmenter
from alinea.models.runtime import Model
from alinea.scripts import count_words, unpunctuated

NOTES, NOTE = 10_000, 20
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def outside_the_encoder(segmenter: Segmenter, text: str) -> float:
    """The share of the time on the clock for which the threads are not in the encoder."""
    score, spent = Model.score, []

    def timed(*arguments):
        started = time.perf_counter()
        log_odds = score(*arguments)
        spent.append(time.perf_counter() - started)
        return log_odds

    with patch.object(Model, "score", timed):
        whole = seconds(lambda: segmenter.split(text))
    return 1 - sum(spent) / segmenter.threads / whole


def library(prose: Prose, words: int) -> None:
    segmenter, book = Segmenter(), prose.part(words)
    spoken, notes = unpunctuated(book), [prose.part(NOTE, n * NOTE) for n in range(NOTES)]
    paragraphed = "\n\n".join(paragraph.text for paragraph in segmenter.split(book))
    for name, texts, job in (
        ("split", [book], lambda: segmenter.split(book)),
        ("split, no punctuation", [spoken], lambda: segmenter.split(spoken)),
        ("split, max_words=80", [book], lambda: segmenter.split(book, max_words=80)),
        ("review", [book], lambda: segmenter.review(paragraphed)),
        (f"split_many, {NOTES:,} of {NOTE} words", notes, lambda: [*segmenter.split_many(notes)]),
    ):
        print(f"{name}: {sum(map(count_words, texts)) / seconds(job):,.0f} words/s", flush=True)
    print(f"outside the encoder: {outside_the_encoder(segmenter, book):.1%}", flush=True)


def command(prose: Prose, sizes: list[int], file: Path) -> None:
    line = [Path(sys.executable).with_name("alinea"), "split", file]
    file.write_text(prose.part(PAGE), "utf-8")
    page = seconds(lambda: subprocess.run(line, check=True, capture_output=True), 9)
    print(f"alinea split, {PAGE} words: {page:.2f} s", flush=True)
    for words in sizes:
        file.write_text(prose.part(words), "utf-8")
        started = time.perf_counter()
        # Through a small process, as a child's peak starts from its parent's size.
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *line])) / 1024
        spent = time.perf_counter() - started
        print(f"alinea split, {words:,} words: {spent:.1f} s, {peak:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="what `alinea evaluate` reads")
    parser.add_argument("--words", type=int, default=100_000, help="in a book")
    parser.add_argument("--huge", action="store_true", help="also run the command on ten books")
    arguments = parser.parse_args()
    prose, words = Prose(arguments.corpus), arguments.words
    print(processor())
    library(prose, words)
    with TemporaryDirectory() as scratch:
        command(prose, [words, 10 * words][: 1 + arguments.huge], Path(scratch, "text.txt"))


if __name__ == "__main__":
    main()
