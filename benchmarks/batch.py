"""Times `alinea batch` from start to exit, and says what a billion words would cost.

python benchmarks/batch.py [--words 100000] [--text FILE] [OPTIONS OF alinea batch]
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

WALL = Path(__file__).parents[1] / "examples" / "wall.txt"
ALINEA = Path(sys.executable).with_name("alinea")


def json_lines(folder, texts):
    lines = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    (folder / "in.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return "in.jsonl.gz", "out.jsonl.gz"


def parquet(folder, texts):
    pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), folder / "in.parquet")
    return "in.parquet", "out.parquet"


def text_files(folder, texts):
    (folder / "in").mkdir()
    for number, text in enumerate(texts):
        (folder / "in" / f"{number}.txt").write_text(text, "utf-8")
    return "in", "out"


def measure(write, texts, options):
    """Seconds on the clock, seconds of CPU, and megabytes at the peak."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in write(Path(folder), texts)]
        start = time.perf_counter()
        job = subprocess.Popen([ALINEA, "batch", "-q", *paths, *options])
        _, status, usage = os.wait4(job.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("alinea batch failed")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return seconds, usage.ru_utime + usage.ru_stime, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000, help="in each corpus")
    parser.add_argument("--text", type=Path, default=WALL, help="prose to make the records from")
    arguments, options = parser.parse_known_args()
    words = cycle(arguments.text.read_text("utf-8").split())

    print("| input | words a record | words/s | cores busy | core-hours a billion words | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for write, length in (
        (json_lines, 1000),
        (json_lines, 50),
        (parquet, 1000),
        (text_files, 1000),
    ):
        texts = [" ".join(islice(words, length)) for _ in range(arguments.words // length)]
        seconds, cpu, peak = measure(write, texts, options)
        total = length * len(texts)
        print(
            f"| {write.__name__.replace('_', ' ')} | {length:,} | {total / seconds:,.0f}"
            f" | {cpu / seconds:.1f} | {cpu / 3600 * 1e9 / total:.0f} | {peak:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
