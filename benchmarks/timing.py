"""What the speed benchmarks share: the clock, the processor's name, and prose of any length."""

import re
import statistics
import time
from pathlib import Path

from alinea import Segmenter
from alinea.corpus import read_corpus
from alinea.scripts import count_words, join

PAGE = 400


class Prose:
    def __init__(self, corpus: Path) -> None:
        self._text = join(text for sample in read_corpus(corpus) for text in sample.paragraphs)
        self._characters_a_word = len(self._text) / count_words(self._text)

    def part(self, words: int, after: int = 0) -> str:
        """About so many words. The corpus starts again when it runs out."""
        start, length = (round(n * self._characters_a_word) for n in (after, words))
        start %= len(self._text)
        return (self._text * ((start + length) // len(self._text) + 1))[start : start + length]


def processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name, family = (re.search(rf"{key}\s*: (.*)", facts)[1] for key in ("model name", "cpu family"))
    vnni = "with" if "vnni" in facts else "without"
    return f"{name} (family {family}), {vnni} VNNI, {Segmenter().threads} threads"


def seconds(job, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)
