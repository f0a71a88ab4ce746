"""Words a second, side by side with the peers; then start-up time and peak memory.

pip install chonky wtpsplit 'transformers==5.17.*'  # wtpsplit 2.2 fails on 5.27
python benchmarks/speed.py CORPUS [--words 10000] [--only NAME ...]
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import peers

from alinea import Segmenter
from alinea.corpus import read_corpus
from alinea.scripts import unpunctuated

OURS = ["fast", "accurate"]
PAGE, NOVEL = 400, 100_000
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name, family = (re.search(rf"{key}\s*: (.*)", facts)[1] for key in ("model name", "cpu family"))
    vnni = "with" if "vnni" in facts else "without"
    return f"{name} (family {family}), {vnni} VNNI, {Segmenter().threads} threads"


def seconds(job, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def first(words: list[str], count: int) -> str:
    return " ".join((words * (count // len(words) + 1))[:count])


def race(words: list[str], count: int, names: list[str], scratch: Path) -> None:
    text, rates = first(words, count), {}
    for name in names:
        peer = None if name in OURS else peers.load(name, scratch)
        split = peer.split if peer else Segmenter(name).split
        split(first(words, PAGE))
        rates[name] = count / seconds(lambda split=split: split(text), 5 if name == "fast" else 1)
        note = ", untrained stand-in" if peer and not peer.trained else ""
        print(f"{name}{note}: {rates[name]:,.0f} words/s", flush=True)
    pairs = [("fast", "chonky"), ("fast", "sat-3l"), ("fast", "sat-3l-onnx")]
    for ours, theirs in [*pairs, ("accurate", "chonky-modernbert")]:
        if {ours, theirs} <= rates.keys():
            print(f"{ours} / {theirs}: {rates[ours] / rates[theirs]:.1f} times")


def interfaces(words: list[str], scratch: Path) -> None:
    segmenter, novel = Segmenter(), first(words, NOVEL)
    spoken = unpunctuated(novel)
    notes = [" ".join(words[start : start + 50]) for start in range(0, NOVEL, 50)]
    segmenter.split(first(words, PAGE))
    for name, job in {
        "split": lambda: segmenter.split(novel),
        "split, no punctuation": lambda: segmenter.split(spoken),
        "split, max_words=80": lambda: segmenter.split(novel, max_words=80),
        "split_many, 50 words each": lambda: list(segmenter.split_many(notes)),
    }.items():
        print(f"{name}: {NOVEL / seconds(job, 1):,.0f} words/s", flush=True)

    file = scratch / "text.txt"
    command = [Path(sys.executable).with_name("alinea"), "split", file]
    file.write_text(first(words, PAGE), "utf-8")
    page = seconds(lambda: subprocess.run(command, check=True, capture_output=True), 9)
    print(f"alinea split, {PAGE} words, start to exit: {page:.2f} s")
    for count in (NOVEL, 10 * NOVEL):
        file.write_text(first(words, count), "utf-8")
        started = time.perf_counter()
        # Through a small process, as a child's peak starts from its parent's size.
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *command])) / 1024
        print(
            f"alinea split, {count:,} words: {time.perf_counter() - started:.1f} s, {peak:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="English prose, 100,000 words or more")
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--only", nargs="+", choices=[*OURS, *peers.NAMES, "interfaces"])
    arguments = parser.parse_args()
    chosen = arguments.only or [*OURS, *peers.NAMES, "interfaces"]
    samples = read_corpus(arguments.corpus)
    words = [word for sample in samples for text in sample.paragraphs for word in text.split()]
    print(processor())
    with TemporaryDirectory() as scratch:
        race(words, arguments.words, [n for n in chosen if n != "interfaces"], Path(scratch))
        if "interfaces" in chosen:
            interfaces(words, Path(scratch))


if __name__ == "__main__":
    main()
