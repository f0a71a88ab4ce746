"""Holds many clients on `alinea serve`, checks every answer, and compares with the library.

python benchmarks/server.py [--clients 32] [--seconds 60] [--words 500] [--model M]
"""

import argparse
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict
from http.client import HTTPConnection
from itertools import count, cycle, takewhile
from pathlib import Path
from urllib.parse import urlsplit

import psutil

# The tests already know how to make prose, and how to start a server.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from serving import serving
from standin import sentences

from alinea import Segmenter

TEXTS = 24
NOVEL_WORDS = 150_000
JSON = {"Content-Type": "application/json"}
WORDS_A_SENTENCE = 14.5
LEAST_SHARE, MOST_GROWTH = 0.8, 1.05


def library_speed(segmenter, texts, seconds):
    """Words a second of `split_many`, the library's fastest way."""
    start = time.perf_counter()
    supply = takewhile(lambda _: time.perf_counter() < start + seconds, cycle(texts))
    results = segmenter.split_many(supply)
    words = sum(len(paragraph.text.split()) for result in results for paragraph in result)
    return words / (time.perf_counter() - start)


def client(url, cases, first, deadline):
    """The words and the time of each request, and whether its answer was the library's."""
    connection, results = HTTPConnection(urlsplit(url).netloc), []
    for turn in takewhile(lambda _: time.perf_counter() < deadline, count(first)):
        body, words, expected = cases[turn % len(cases)]
        start = time.perf_counter()
        connection.request("POST", "/v1/split", body, JSON)
        answer = json.load(connection.getresponse())
        results.append((words, time.perf_counter() - start, answer == expected))
    return results


def watch(server, deadline):
    """The server's memory in MB and the time that its health check takes, twice a second."""
    connection, process = HTTPConnection(urlsplit(server.url).netloc), server.process.pid
    while (start := time.perf_counter()) < deadline:
        connection.request("GET", "/health")
        connection.getresponse().read()
        yield psutil.Process(process).memory_info().rss / 1e6, time.perf_counter() - start
        time.sleep(0.5)


def beside_a_novel(server, cases, seconds):
    """The slowest short request and health check, while three long requests are in the server."""
    body = json.dumps({"text": " ".join(sentences(0, round(NOVEL_WORDS / WORDS_A_SENTENCE)))})
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        for _ in range(3):
            connection = stack.enter_context(closing(HTTPConnection(urlsplit(server.url).netloc)))
            connection.request("POST", "/v1/split", body, JSON)
        deadline = time.perf_counter() + seconds
        short = pool.submit(client, server.url, cases, 0, deadline)
        health = max(took for _, took in watch(server, deadline))
        return max(took for _, took, _ in short.result()), health


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--words", type=int, default=500, help="in the average request")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    sizes = (arguments.words * (0.25 + 1.5 * n / (TEXTS - 1)) for n in range(TEXTS))
    texts = [
        "🙂 " + " ".join(sentences(seed, round(size / WORDS_A_SENTENCE) or 1))
        for seed, size in enumerate(sizes)
    ]
    segmenter = Segmenter(arguments.model)
    cases = [
        (json.dumps({"text": text}).encode(), len(text.split()), {"paragraphs": [*map(asdict, ps)]})
        for text, ps in zip(texts, segmenter.split_many(texts), strict=True)
    ]

    # Before and after, in case the machine's speed drifts.
    library = library_speed(segmenter, texts, arguments.seconds / 6) / 2
    with (
        serving("--model", arguments.model or "auto") as server,
        ThreadPoolExecutor(arguments.clients) as pool,
    ):
        start = time.perf_counter()
        deadline = start + arguments.seconds
        jobs = [
            pool.submit(client, server.url, cases, n, deadline) for n in range(arguments.clients)
        ]
        memory, health = zip(*watch(server, deadline), strict=True)
        words, times, right = zip(*(each for job in jobs for each in job.result()), strict=True)
        speed = sum(words) / (time.perf_counter() - start)
        short, check = beside_a_novel(server, cases, arguments.seconds / 8)
    library += library_speed(segmenter, texts, arguments.seconds / 6) / 2

    quarter = len(memory) // 4
    peaks = [max(memory[n * quarter : (n + 1) * quarter]) for n in range(4)]
    print(f"{len(right)} requests from {arguments.clients} clients, {right.count(False)} wrong")
    print(f"library {library:,.0f} words/s, server {speed:,.0f} words/s: {speed / library:.0%}")
    print(f"slowest request {max(times):.2f} s, slowest health check {1000 * max(health):.0f} ms")
    print("peak memory in each quarter of the run:", ", ".join(f"{peak:.0f} MB" for peak in peaks))
    print(f"beside 3 novels: slowest request {short:.2f} s, health check {1000 * check:.0f} ms")
    # The first quarter is the warm-up.
    is_flat = peaks[3] <= MOST_GROWTH * peaks[1]
    return not (all(right) and is_flat and speed >= LEAST_SHARE * library)


if __name__ == "__main__":
    sys.exit(main())
