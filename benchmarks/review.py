"""Measures the reviewer on authors' texts and on spoilt copies, or fits its weights.

python benchmarks/review.py measure DATA... [--words N] [--model M]
python benchmarks/review.py fit DATA... [--words N] [--model M]
"""

import argparse
import json
import random
import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alinea import Segmenter
from alinea.blocks import Block, Kind
from alinea.corpus import read_corpus
from alinea.decode import NEVER, ScoredGaps
from alinea.doubts import WEIGHTS, evidence, find_places
from alinea.evaluation.cases import Setting, present
from alinea.evaluation.counts import Tally, pool
from alinea.gaps import sentence_gaps
from alinea.layout import find_spans
from alinea.logistic import fit_logistic
from alinea.review import find_unparagraphed
from alinea.scripts import count_words
from alinea.seams import adjoining

SHARE = 0.1
"""Of the author's breaks are taken out, and as many false ones put in."""
DRAFTS_TO_FIT = 8
BANDS = [0.0, 0.55, 0.7, 0.85, 1.0]
SENTENCE_END = re.compile(r"[.!?…。！？．][\"'”’»)\]」』）]*$")


class Draft(NamedTuple):
    text: str
    paragraphs: int
    faults: set[int]
    """Where the words after each missing or false break start."""


def read(path, words):
    """The set's documents as flat text with their breaks; a seeded sample, given `words`."""
    cases = [present(sample, Setting.FLAT) for sample in read_corpus(path)]
    random.Random(0).shuffle(cases)
    sizes = accumulate((count_words(case.text) for case in cases), initial=0)
    return [case for case, size in zip(cases, sizes, strict=False) if size < words]


def draft(case, seed=None):
    """The author's text or, given a seed, a copy with its share of faults."""
    flat, true, faults = case.text, set(case.breaks), set()
    if seed is not None:
        chance = random.Random(ascii((seed, flat[:200])))
        ends = [
            gap
            for gap in sentence_gaps(flat)
            if gap not in true and SENTENCE_END.search(flat[max(gap - 8, 0) : gap].rstrip())
        ]
        count = min(sum(chance.random() < SHARE for _ in true), len(ends))
        faults = {*chance.sample(case.breaks, count), *chance.sample(ends, count)}
    text, moved = "", set()
    for start, end in pairwise([0, *sorted(true | faults), len(flat)]):
        if start in true ^ faults:
            text = text.rstrip() + "\n\n"
        if start in faults:
            moved.add(len(text))
        text += flat[start:end]
    return Draft(text, len(true) + 1, moved)


def measure(segmenter, sets):
    print("| set | paragraphs | suggestions for 100 untouched | changes | precision | recall |")
    print("|---|--:|--:|--:|--:|--:|")
    rows, outcomes = [], []
    for name, cases in sets.items():
        intact, spoilt = [draft(case) for case in cases], [draft(case, 0) for case in cases]
        nags = sum(len(segmenter.review(each.text)) for each in intact)
        tallies = []
        for each in spoilt:
            found = segmenter.review(each.text)
            hits = [suggestion.start in each.faults for suggestion in found]
            tallies.append(Tally(sum(hits), len(each.faults), len(found)))
            outcomes += zip((suggestion.confidence for suggestion in found), hits, strict=True)
        rows.append((sum(each.paragraphs for each in intact), nags, *pool(tallies)))
        print_row(name, *rows[-1])
    print_row("all", *map(sum, zip(*rows, strict=True)))

    print("\n| confidence | suggestions | mean confidence | undo a change |\n|---|--:|--:|--:|")
    for low, high in pairwise(BANDS):
        if band := [outcome for outcome in outcomes if low < outcome[0] <= high]:
            said, right = np.mean(band, axis=0)
            print(f"| {low:.0%} to {high:.0%} | {len(band)} | {said:.0%} | {right:.0%} |")


def print_row(name, paragraphs, nags, *counts):
    tally = Tally(*counts)
    print(
        f"| {name} | {paragraphs:,} | {100 * nags / paragraphs:.1f} | {tally.true:,}"
        f" | {tally.precision:.0%} | {tally.recall:.0%} |",
        flush=True,
    )


def laid_out(text):
    """A text's spans and blocks, and how many visible characters precede each offset."""
    spans = find_spans(text)
    blocks = [Block(text[span.start : span.end], span.kind) for span in spans]
    return spans, blocks, np.cumsum([0, *(not character.isspace() for character in text)])


def remember(segmenter, case):
    """The model's scores by visible position. It never sees breaks, so they serve every draft."""
    spans, blocks, visible = laid_out(draft(case).text)
    (scored,) = segmenter.score([blocks])
    known = {}
    for span, gaps, opening in zip(spans, scored.gaps, scored.openings, strict=True):
        known |= zip(visible[span.start + gaps.offsets].tolist(), gaps.log_odds, strict=True)
        known[visible[span.start]] = max(opening, default=NEVER)
    return known, scored


def recall(memory, text):
    """The spans of a draft, and what the model would have said of it."""
    known, scored = memory
    spans, blocks, visible = laid_out(text)
    gaps, openings = [], []
    for span, block in zip(spans, blocks, strict=True):
        offsets = np.array([0, *([] if block.kind is Kind.FIXED else sentence_gaps(block.text))])
        log_odds = np.array([known.get(at, NEVER) for at in visible[span.start + offsets].tolist()])
        gaps.append(ScoredGaps(offsets[1:], log_odds[1:], offsets[1:] < 0))
        openings.append(log_odds[:1])
    return spans, scored._replace(blocks=blocks, gaps=gaps, openings=openings)


def examples(memory, each):
    """For each place that is open to a change: the evidence, whether it is a break, and a fault."""
    spans, scored = recall(memory, each.text)
    places = find_places(scored, adjoining(each.text, spans), find_unparagraphed(scored.blocks))
    if places.open.any():
        starts = np.array([span.start for span in spans])[places.blocks] + places.offsets
        columns = evidence(places) | {
            "break": places.offsets == 0,
            "fault": np.isin(starts, list(each.faults)),
        }
        yield {name: column[places.open] for name, column in columns.items()}


def fit(memories):
    found = [
        columns
        for case, memory in memories
        for seed in range(1, DRAFTS_TO_FIT + 1)
        for columns in examples(memory, draft(case, seed))
    ]
    table = {name: np.concatenate([columns[name] for columns in found]) for name in found[0]}
    breaks, faults = table.pop("break"), table.pop("fault")
    rows = np.column_stack(list(table.values()))
    return {
        action: dict(zip(table, fit_logistic(rows[own], faults[own]).round(4), strict=True))
        for action, own in (("split", ~breaks), ("join", breaks))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=["measure", "fit"])
    parser.add_argument("data", nargs="+", type=Path, help="what `alinea evaluate` reads")
    parser.add_argument("--words", type=float, default=np.inf, help="about this many of each set")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    segmenter = Segmenter(arguments.model)
    sets = {path.name.split(".jsonl")[0]: read(path, arguments.words) for path in arguments.data}
    if arguments.job == "measure":
        measure(segmenter, sets)
    else:
        memories = [(case, remember(segmenter, case)) for cases in sets.values() for case in cases]
        WEIGHTS.write_text(json.dumps(fit(memories), indent=2) + "\n")
        print(f"wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
