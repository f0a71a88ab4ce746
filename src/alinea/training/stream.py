"""Training data as one long run of tokens, from which windows are cut at random."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from alinea.corpus import Sample, read_corpus
from alinea.errors import InputError
from alinea.gaps import run_on_gaps, sentence_gaps
from alinea.training.augment import present
from alinea.training.recipe import Source
from alinea.windows import INSIDE_A_TOKEN, Ints, WindowSettings, tokenize

NO_LABEL = -1
BREAK, SENTENCE, TARGET = 1, 2, 3
"""Columns of `Stream.rows`, after the token ids."""
COLUMNS, CERTAIN = 4, 10_000

Rows = NDArray[np.int32]
Tutor = Callable[[str], NDArray[np.float64]]
"""Gives the probability at each gap of a text."""

# A short text is filled up with separators, so the model has to meet runs of them.
_FILLED_SHARE, _LONGEST_FILL = 0.2, 64


@dataclass(frozen=True)
class Stream:
    rows: Rows
    """For each token: its id, whether a paragraph starts at it, and whether a sentence does.

    The first label is given at gaps, and the second at the word gaps of unpunctuated text.
    Where a tutor has a say, the last column is the first label's target, from 0 to `CERTAIN`.
    """
    bounds: Ints
    """Where each source's tokens start, and where the last one's end."""
    shares: NDArray[np.float64]

    def sample(self, count: int, length: int, random: np.random.Generator) -> Ints:
        """The token indices of `count` windows."""
        sources = random.choice(len(self.shares), count, p=self.shares)
        starts = random.integers(self.bounds[sources], self.bounds[sources + 1]) - length // 2
        indices: Ints = (starts[:, None] + np.arange(length)) % len(self.rows)
        return indices


def read_source(source: Source, folder: Path, seed: int = 0) -> Iterator[Sample]:
    random = Random(f"{seed} {source.path}")
    for path in source.files(folder):
        yield from (sample for sample in read_corpus(path) if random.random() < source.keep)


def build_stream(
    sources: Sequence[Source],
    folder: Path,
    tokenizer: Tokenizer,
    settings: WindowSettings,
    seed: int,
    tutor: Tutor | None = None,
) -> Stream:
    parts = []
    for source in sources:
        samples = read_source(source, folder, seed)
        rows = _encode(tokenizer, settings, source, seed, tutor, samples)
        if not (rows[:, BREAK] == 1).any():
            raise InputError(f"{folder / source.path}: holds no paragraph breaks to learn from")
        parts.append(rows)
    return join_parts(parts, sources)


def join_parts(parts: Sequence[Rows], sources: Sequence[Source]) -> Stream:
    sizes = np.array([len(part) for part in parts])
    weights = np.array([s.weight or n / sizes.sum() for s, n in zip(sources, sizes, strict=True)])
    return Stream(np.concatenate(parts), np.append(0, sizes.cumsum()), weights / weights.sum())


def _encode(
    tokenizer: Tokenizer,
    settings: WindowSettings,
    source: Source,
    seed: int,
    tutor: Tutor | None,
    samples: Iterable[Sample],
) -> Rows:
    documents, separator_id, strip = [], settings.separator_id, source.unpunctuated
    for sample in samples:
        random = Random(f"{seed} {sample.id} {strip}")
        text, breaks, sentence_starts = present(sample, strip, random)
        sentences = sentence_gaps(text)
        words = run_on_gaps(text, sentences)
        gaps = sorted(sentences + words)
        ids, positions = tokenize(
            tokenizer, text, sentences, gaps, separator_id, settings.marker_id
        )
        fill = random.randrange(_LONGEST_FILL) if random.random() < _FILLED_SHARE else 0
        rows = np.full((len(ids) + fill, COLUMNS), NO_LABEL, np.int32)
        rows[:, 0] = np.append(ids, np.full(fill, separator_id))
        usable = positions != INSIDE_A_TOKEN
        chosen = np.isin(gaps, list(breaks))
        rows[positions[usable], BREAK] = chosen[usable]
        if tutor and source.taught:
            targets = source.taught * tutor(text) + (1 - source.taught) * chosen
            rows[positions[usable], TARGET] = np.rint(CERTAIN * targets[usable])
        if strip:
            usable &= np.isin(gaps, words)
            rows[positions[usable], SENTENCE] = np.isin(gaps, list(sentence_starts))[usable]
        documents.append(rows)
    return np.concatenate([np.empty((0, COLUMNS), np.int32), *documents])
