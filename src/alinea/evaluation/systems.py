"""What can be scored: a model, a rule, or another program's saved output."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from alinea.corpus import read_corpus
from alinea.dialogue import QUOTATION_MARKS, sides
from alinea.errors import InputError
from alinea.evaluation.cases import Case
from alinea.gaps import end_before, find_gaps
from alinea.options import OptionValues

if TYPE_CHECKING:
    from alinea.segmenter import Segmenter

System = Callable[[Sequence[str]], Iterable[list[int]]]
"""Gives, for each text, the offsets where its paragraphs start, all but the first."""

_RULE_SENTENCES = 3
_SENTENCE_END = re.compile(r"(?:[.!?…。！？][ \"'“”’«»)\]]*|[-—][\"'”’]|[」』])$")


def model(segmenter: "Segmenter", **options: Unpack[OptionValues]) -> System:
    def system(texts: Sequence[str]) -> Iterator[list[int]]:
        for paragraphs in segmenter.split_many(texts, **options):
            yield [paragraph.start for paragraph in paragraphs[1:]]

    return system


def rule(texts: Sequence[str]) -> Iterator[list[int]]:
    """The baseline: a break beside a quotation mark, and else after every third sentence."""
    for text in texts:
        starts = []
        for line in re.finditer(r".+", text):
            starts.append(line.start())
            sentences = 0
            for gap in _sentence_starts(line[0]):
                sentences += 1
                if sentences == _RULE_SENTENCES or QUOTATION_MARKS & {*sides(line[0], gap)}:
                    starts.append(line.start() + gap)
                    sentences = 0
        yield starts[1:]


def _sentence_starts(text: str) -> Iterator[int]:
    # Gaps follow colons and dashes too. Counting those as sentences would weaken the baseline.
    for gap in find_gaps(text):
        end = end_before(text, gap)
        if _SENTENCE_END.search(text, max(0, end - 4), end):
            yield gap


def saved(path: Path) -> System:
    """Reads JSON Lines of `paragraphs`, which are matched to texts by all but their white space."""
    sizes: dict[str, list[int]] = {}
    for sample in read_corpus(path):
        paragraphs = ["".join(paragraph.split()) for paragraph in sample.paragraphs]
        sizes["".join(paragraphs)] = [len(paragraph) for paragraph in paragraphs[:-1]]

    def system(texts: Sequence[str]) -> Iterator[list[int]]:
        for text in texts:
            found = sizes.get("".join(text.split()))
            if found is None:
                raise InputError(
                    f"{path}: no line has the text that starts {text[:40]!r}; every document"
                    " is needed, in the same --setting, with only its white space changed"
                )
            visible = [offset for offset, character in enumerate(text) if not character.isspace()]
            yield [visible[size] for size in accumulate(found)]

    return system


def saved_line(case: Case, starts: Sequence[int]) -> str:
    """A line that `saved` reads. Its `text` is what another system should be given."""
    edges = pairwise([0, *starts, len(case.text)])
    paragraphs = [case.text[start:end].rstrip() for start, end in edges]
    return json.dumps({"id": case.sample.id, "text": case.text, "paragraphs": paragraphs}) + "\n"
