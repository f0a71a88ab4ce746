"""A set as the papers see one: sentences, and a label for each gap between two of them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from alinea.corpus import Sample, read_corpus
from alinea.dialogue import QUOTATION_MARKS, is_narrative
from alinea.errors import InputError
from alinea.formats.saving import save
from alinea.gaps import sentence_gaps
from alinea.lines import unwrapped
from alinea.scripts import join, joiner
from alinea.training.recipe import Strict, checked, read_toml

Flags = NDArray[np.bool_]

PARTS = ("train", "dev", "test")
_PROTOCOL = "protocol.toml"
_SENTENCES_A_BLOCK = 100
_FULL_STOP = re.compile(r"[.!?。．！？]\W*$")


@dataclass(frozen=True)
class Protocol(Strict):
    sentences: Literal["found", "lines"] = "found"
    """Whether Alinea finds a paragraph's sentences, or they stand one a line."""
    dialogue_breaks: bool = True
    """Whether a paragraph that opens with a quotation mark counts as one."""
    f1: Literal["pooled", "documents"] | PositiveInt = "pooled"
    """Over all gaps, the mean over documents, or the mean over this many disjoint groups."""
    doubtful: str = ""
    """Scores are given with and without the documents whose id ends in this."""


@dataclass(frozen=True)
class Passage:
    id: str
    work: str
    sentences: list[str]
    labels: list[bool]
    """Whether a paragraph starts at each sentence but the first."""

    @cached_property
    def text(self) -> str:
        return join(self.sentences)

    @cached_property
    def gaps(self) -> list[int]:
        return list(accumulate(len(a + joiner(a, b)) for a, b in pairwise(self.sentences)))

    def between(self, first: int, last: int) -> "Passage":
        """The gaps `first:last`, with the sentences around them."""
        labels = self.labels[first:last]
        return replace(self, sentences=self.sentences[first : last + 1], labels=labels)

    def blocks(self, gaps: int) -> Iterator["Passage"]:
        return (self.between(first, first + gaps) for first in range(0, len(self.labels), gaps))


@dataclass(frozen=True)
class Part:
    """Its arrays have an entry for each gap, passage after passage."""

    passages: Sequence[Passage]

    @cached_property
    def labels(self) -> Flags:
        return np.array([label for p in self.passages for label in p.labels], bool)

    @property
    def counts(self) -> tuple[int, int]:
        """The negative gaps, and the positive."""
        return int((~self.labels).sum()), int(self.labels.sum())

    @cached_property
    def narrative(self) -> Flags:
        return np.array([is_narrative(p.text, gap) for p in self.passages for gap in p.gaps], bool)

    @cached_property
    def before_quote(self) -> Flags:
        return np.array([opens_quote(after) for _, after in self.pairs], bool)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return [pair for passage in self.passages for pair in pairwise(passage.sentences)]

    @cached_property
    def spans(self) -> list[slice]:
        """Each passage's gaps."""
        edges = accumulate((len(passage.labels) for passage in self.passages), initial=0)
        return [slice(*span) for span in pairwise(edges)]

    @cached_property
    def documents(self) -> list[slice]:
        """Each document's gaps. Thinning leaves a document as several passages."""
        blocks = (same for _, same in groupby(self.passages, lambda passage: passage.id))
        edges = accumulate((sum(len(p.labels) for p in same) for same in blocks), initial=0)
        return [slice(*span) for span in pairwise(edges)]

    @cached_property
    def digest(self) -> str:
        return digest_of([(passage.sentences, passage.labels) for passage in self.passages])

    def thinned(self, gaps: int | None) -> "Part":
        """About so many gaps, in blocks that are spread evenly over the part."""
        if gaps is None or gaps >= len(self.labels):
            return self
        blocks = [block for p in self.passages for block in p.blocks(_SENTENCES_A_BLOCK)]
        count = max(1, round(len(blocks) * gaps / len(self.labels)))
        return Part([blocks[index * len(blocks) // count] for index in range(count)])


@dataclass(frozen=True)
class GapSet:
    name: str
    protocol: Protocol
    train: Part
    dev: Part
    test: Part

    @property
    def works(self) -> dict[str, list[Passage]]:
        works: dict[str, list[Passage]] = {}
        for passage in (*self.train.passages, *self.dev.passages, *self.test.passages):
            works.setdefault(passage.work, []).append(passage)
        return works

    def folds(self) -> Iterator["GapSet"]:
        """Each work whole as the test part, with the next as dev and the others to train on."""
        works = self.works
        if len(works) < len(PARTS):
            raise InputError(f'{self.name}: cross-validation needs three values of "source"')
        whole = list(works.values())
        for index, work in enumerate(works):
            test, dev, *train = whole[index:] + whole[:index]
            rest = Part([passage for passages in train for passage in passages])
            yield GapSet(f"{self.name}-{work}", self.protocol, rest, Part(dev), Part(test))


def opens_quote(sentence: str) -> bool:
    return sentence[0] in QUOTATION_MARKS


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def read_part(paths: Iterable[Path], protocol: Protocol) -> Part:
    files = list(paths)
    passages = (_passage(sample, protocol) for path in files for sample in read_corpus(path))
    part = Part([passage for passage in passages if passage.labels])
    if files and not part.labels.any():
        raise InputError(f"{files[0]}: holds no paragraph breaks")
    return part


def read_set(folder: Path) -> GapSet:
    """A folder with `dev*` and `test*`, and perhaps `train*` and `protocol.toml`."""
    described = folder / _PROTOCOL
    protocol = checked(Protocol, read_toml(described) if described.exists() else {}, described)
    train, dev, test = (read_part(sorted(folder.glob(f"{name}*")), protocol) for name in PARTS)
    if not (dev.passages and test.passages):
        raise InputError(f"{folder}: not a set, which is a folder that holds dev* and test*")
    return GapSet(folder.resolve().name, protocol, train, dev, test)


def write_set(gap_set: GapSet, language: str | None, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in PARTS:
        records = (
            {"id": p.id, "lang": language, "source": p.work, "paragraphs": _paragraphs(p)}
            for p in getattr(gap_set, name).passages
        )
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        save(folder / f"{name}.jsonl", "".join(lines).encode())
    settings = asdict(replace(gap_set.protocol, sentences="lines")).items()
    save(folder / _PROTOCOL, "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings).encode())


def from_paragraphs(
    name: str, work: str, paragraphs: Iterable[Sequence[str]], protocol: Protocol
) -> Passage:
    """`paragraphs` are the sentences of each."""
    sentences, labels = [], []
    for paragraph in paragraphs:
        for index, sentence in enumerate(filter(None, map(str.strip, paragraph))):
            sentences.append(sentence)
            labels.append(index == 0 and (protocol.dialogue_breaks or not opens_quote(sentence)))
    return Passage(name, work, sentences, labels[1:])


def _passage(sample: Sample, protocol: Protocol) -> Passage:
    split = str.splitlines if protocol.sentences == "lines" else _found_sentences
    paragraphs = map(split, sample.paragraphs)
    return from_paragraphs(sample.id, sample.source or sample.id, paragraphs, protocol)


def _found_sentences(paragraph: str) -> list[str]:
    text = unwrapped(paragraph)
    # Alinea also offers the gap after any quotation or bracket, which would cut sentences up.
    ends = [gap for gap in sentence_gaps(text) if _FULL_STOP.search(text, max(0, gap - 4), gap)]
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]


def _paragraphs(passage: Passage) -> list[str]:
    starts = [index for index, opens in enumerate([True, *passage.labels, True]) if opens]
    return ["\n".join(passage.sentences[start:end]) for start, end in pairwise(starts)]
