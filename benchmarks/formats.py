"""Times reading and writing against the model, for each format at two sizes.

python benchmarks/formats.py [--words 10000] [--model M] [FORMAT ...]
"""

import argparse
import json
import sys
import textwrap
import time
import tracemalloc
from itertools import chain
from pathlib import Path

# The tests already know how to make prose, EPUB and DOCX.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from archives import docx, epub
from standin import sentences

from alinea import Segmenter
from alinea.formats.document import Settings
from alinea.formats.outputs import choose_format
from alinea.formats.pipeline import find_breaks, write
from alinea.formats.reading import read_document
from alinea.options import Options

WORDS_A_SENTENCE = 14.5
SENTENCES_A_WALL = 40
JAPANESE = (
    "船頭《せんどう》は夜が明ける前に｜渡し舟《わたしぶね》を出したが、岸には誰もいなかった。"
)


def marked(wall, opening, closing):
    """Every third sentence has a word in emphasis."""
    return " ".join(
        sentence.replace(" ", f" {opening}indeed{closing} ", index % 3 == 0)
        for index, sentence in enumerate(wall)
    )


def plain(walls):
    return "\n\n".join(textwrap.fill(" ".join(wall), 72) for wall in walls)


def gutenberg(walls):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK THE FERRY ***"
    return "\n\n".join([marker.format("START"), plain(walls), marker.format("END")])


def markdown(walls):
    return "".join(f"## Part\n\n{marked(wall, '*', '*')}\n\n```\ncode\n```\n\n" for wall in walls)


def html(walls):
    return "".join(f"<h2>Part</h2><p>{marked(wall, '<em>', '</em>')}</p>\n" for wall in walls)


def word(walls):
    run = '<w:r><w:t xml:space="preserve">{} </w:t></w:r>'.format
    return docx("".join(f"<w:p>{''.join(map(run, wall))}</w:p>" for wall in walls))


def captions(walls):
    return enumerate(textwrap.wrap(" ".join(chain(*walls)), 42))


def subtitles(walls, point):
    def clock(cue):
        return f"{cue // 1200:02}:{cue // 20 % 60:02}:{cue * 3 % 60:02}{point}000"

    return "".join(f"{n + 1}\n{clock(n)} --> {clock(n + 1)}\n{c}\n\n" for n, c in captions(walls))


def whisper(walls):
    segments = [{"start": 3 * n, "end": 3 * n + 3, "text": f" {c}"} for n, c in captions(walls)]
    return json.dumps({"segments": segments})


# name: (its format, what makes it from walls of sentences)
CASES = {
    "text": ("text", plain),
    "text, one line": ("text", lambda walls: " ".join(chain(*walls))),
    "gutenberg": ("text", gutenberg),
    "aozora": ("text", lambda walls: "".join(f"　{JAPANESE * len(wall)}\n" for wall in walls)),
    "markdown": ("markdown", markdown),
    "html": ("html", html),
    "epub": (
        "epub",
        lambda walls: epub(*(html(walls[n : n + 5]) for n in range(0, len(walls), 5))),
    ),
    "docx": ("docx", word),
    "srt": ("srt", lambda walls: subtitles(walls, ",")),
    "vtt": ("vtt", lambda walls: "WEBVTT\n\n" + subtitles(walls, ".")),
    "whisper": ("whisper", whisper),
    "jsonl": ("jsonl", lambda walls: "\n".join(json.dumps({"text": " ".join(w)}) for w in walls)),
}


def generate(make, words):
    count = max(1, round(words / WORDS_A_SENTENCE / SENTENCES_A_WALL))
    made = make([sentences(seed, SENTENCES_A_WALL) for seed in range(count)])
    return made.encode() if isinstance(made, str) else made


def measure(data, format, segmenter):
    """Seconds to read and write, seconds in the model, and peak bytes to read and write."""

    def read_and_write():
        document = read_document(data, format, Settings())
        write(document, breaks, format, choose_format(document, format, None, None), Settings())

    document = read_document(data, format, Settings())
    start = time.perf_counter()
    breaks = find_breaks(document, segmenter, Options())
    divided = time.perf_counter()
    read_and_write()
    written = time.perf_counter()
    tracemalloc.start()  # Tracing is slow, so it gets a pass of its own.
    read_and_write()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return written - divided, divided - start, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="FORMAT", help=f"any of {list(CASES)}")
    parser.add_argument("--words", type=int, default=10_000, help="the usual size")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    segmenter = Segmenter(arguments.model)
    print("| format | words | file, kB | read + write, s | model, s | share | peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in arguments.cases or CASES:
        format, make = CASES[name]
        measure(generate(make, 1), format, segmenter)  # Imports, and loading the model.
        for words in (arguments.words, 10 * arguments.words):
            data = generate(make, words)
            own, model, peak = measure(data, format, segmenter)
            print(
                f"| {name} | {words:,} | {len(data) / 1e3:,.0f} | {own:.3f} | {model:.2f}"
                f" | {own / model:.1%} | {peak / 1e6:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
