"""Presents a paragraphed document as users' text looks: flat, and at times unpunctuated."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from alinea.corpus import Sample
from alinea.gaps import sentence_gaps
from alinea.scripts import joiner, unpunctuated, without_punctuation

_BRITISH = str.maketrans("“”‘", "‘’“")
_INNER_CLOSER = re.compile(r"(?<=[.,!?—])’")
_BRITISH_SHARE = 0.15
_STRETCH_SHARE = 0.2  # Unpunctuated documents in which only stretches are so.
_STRETCH_SENTENCES = 15
_CASED_SHARE = 0.15  # Unpunctuated documents that keep capitals, and spaces in place of marks.


class Example(NamedTuple):
    text: str
    breaks: set[int]
    sentence_starts: set[int]


def present(sample: Sample, strip: bool, random: Random) -> Example:
    paragraphs = sample.paragraphs
    if random.random() < _BRITISH_SHARE and sample.language in (None, "en"):
        paragraphs = [british(paragraph) for paragraph in paragraphs]
    sentences = _stripped(paragraphs, random) if strip else ((p, True) for p in paragraphs)
    pieces, length = [""], 0
    breaks, starts = set(), set()
    for sentence, opens_paragraph in sentences:
        if length:
            pieces.append(joiner(pieces[-1], sentence))
            length += len(pieces[-1])
        starts.add(length)
        if opens_paragraph:
            breaks.add(length)
        pieces.append(sentence)
        length += len(sentence)
    return Example("".join(pieces), breaks, starts)


def british(text: str) -> str:
    """Curly double quotation marks made single, and single ones double."""
    return "”".join(part.translate(_BRITISH) for part in _INNER_CLOSER.split(text))


def _stripped(paragraphs: Sequence[str], random: Random) -> Iterator[tuple[str, bool]]:
    """Each sentence without its punctuation, and whether it opens a paragraph."""
    strip: Callable[[str], str] = _cased if random.random() < _CASED_SHARE else unpunctuated
    in_stretches, stripping = random.random() < _STRETCH_SHARE, True
    for paragraph in paragraphs:
        opens = True
        for sentence in _sentences(paragraph):
            if in_stretches and random.random() < 1 / _STRETCH_SENTENCES:
                stripping = not stripping
            if (shown := strip(sentence) if stripping else sentence.strip()).strip():
                yield shown, opens
                opens = False


def _sentences(paragraph: str) -> Iterator[str]:
    # The gap finder also offers commas and colons before speech, which end no sentence.
    ends = [
        g for g in sentence_gaps(paragraph) if paragraph[g - 2 : g].strip()[-1:] not in ",;:、，"
    ]
    return (paragraph[start:end] for start, end in pairwise([0, *ends, len(paragraph)]))


def _cased(sentence: str) -> str:
    """Where nothing will be put between sentences, a recogniser leaves a space."""
    words = without_punctuation(sentence)
    return words if joiner(words, words) else f"{words} "
