"""Turns text and its gaps into windows of tokens. Training and inference both build them here.

The model reads a gap off the tokens on either side of it, so a word gap costs no token. A model
may ask for a marker at each sentence gap: there, a pretrained encoder guesses at a missing token,
and so at a line break.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

Ints = NDArray[np.int64]

INSIDE_A_TOKEN = -1
_PIECES_A_CALL = 512  # The tokenizer's own records are large, so few are alive at once.


@dataclass(frozen=True)
class WindowSettings:
    size: int
    """Tokens in a window, its opening and closing token included."""
    margin: int
    """Tokens at each inner edge that serve only as context."""
    multiple: int
    """A shorter window is filled up to a multiple of this with separators."""
    opener_id: int
    separator_id: int
    marker_id: int | None = None
    """The token that stands at each sentence gap, if any does."""

    @property
    def capacity(self) -> int:
        return self.size - 2


class Tokens(NamedTuple):
    ids: Ints
    """The text's tokens, with a separator at each end."""
    positions: Ints
    """For each gap, the index of its marker or else of the token after it, or `INSIDE_A_TOKEN`."""


class Window(NamedTuple):
    """Reads the tokens `start:end`, and scores the gaps before the tokens `first:last`."""

    start: int
    end: int
    first: int
    last: int


def tokenize(
    tokenizer: Tokenizer,
    text: str,
    cuts: Sequence[int],
    gaps: Sequence[int],
    separator_id: int,
    marker_id: int | None = None,
) -> Tokens:
    """Tokenize the pieces between `cuts` one by one, so that no token lies across a cut."""
    ids, count = [np.array([separator_id])], 1
    positions = np.full(len(gaps), INSIDE_A_TOKEN)
    bounds = [0, *cuts, len(text)]
    for batch in range(0, len(bounds) - 1, _PIECES_A_CALL):
        spans = list(pairwise(bounds[batch : batch + _PIECES_A_CALL + 1]))
        # A lone surrogate is a legal str that the tokenizer refuses.
        pieces = [f" {text[a:b].rstrip()}".encode(errors="replace").decode() for a, b in spans]
        encodings = tokenizer.encode_batch(pieces, add_special_tokens=False)
        batch_ids: list[int] = []
        for (start, end), piece, encoding in zip(spans, pieces, encodings, strict=True):
            at_start, inner = bisect_left(gaps, start), bisect_right(gaps, start)
            beyond = bisect_left(gaps, end, inner)
            positions[at_start:inner] = count
            if start and marker_id is not None:
                batch_ids.append(marker_id)
                count += 1
            if inner < beyond:
                found = _tokens_after(encoding, piece, [g - start + 1 for g in gaps[inner:beyond]])
                positions[inner:beyond] = [count + i if i else INSIDE_A_TOKEN for i in found]
            batch_ids += encoding.ids
            count += len(encoding)
        ids.append(np.array(batch_ids, dtype=np.int64))
    return Tokens(np.concatenate([*ids, [separator_id]]), positions)


def _tokens_after(encoding: Encoding, piece: str, gaps: Sequence[int]) -> Iterator[int]:
    """The token that opens at each gap of a piece, or 0 where none does."""
    offsets, token = encoding.offsets, 0
    for gap in gaps:
        while token < len(offsets) and offsets[token][1] <= gap:
            token += 1
        opens_here = token < len(offsets) and not piece[offsets[token][0] : gap].strip()
        yield token if opens_here else 0


def plan(length: int, settings: WindowSettings) -> list[Window]:
    """The fewest windows, of equal size, that give each token a margin on both sides."""
    shared = 2 * settings.margin
    if length <= settings.capacity:
        return [Window(0, length, 0, length)]
    count = -(-(length - shared) // (settings.capacity - shared))
    needed = -(-(length - shared) // count) + shared
    width = min(_rounded_up(needed + 2, settings.multiple) - 2, settings.capacity)
    starts = [(length - width) * index // (count - 1) for index in range(count)]
    borders = [0, *((a + width + b) // 2 for a, b in pairwise(starts)), length]
    return [
        Window(start, start + width, *scored)
        for start, scored in zip(starts, pairwise(borders), strict=True)
    ]


def frame(ids: Ints, settings: WindowSettings) -> Ints:
    """Rows of tokens as the encoder takes them. Each token moves one place to the right."""
    rows, length = ids.shape
    framed = np.full((rows, _rounded_up(length + 2, settings.multiple)), settings.separator_id)
    framed[:, 0] = settings.opener_id
    framed[:, 1 : length + 1] = ids
    return framed


@dataclass(frozen=True)
class Layout:
    """A window of whole sentences around one gap, with marker tokens, as the papers have it."""

    parts: tuple[str, ...]
    """`[CLS]`, `[SEP]` and `s` for a sentence. The gap in question is the middle one."""
    pooled: int
    """The part whose state decides that gap."""

    @classmethod
    def parse(cls, pattern: str) -> "Layout":
        """Reads a pattern like `[CLS] s s [SEP]* s s`, where the star marks the pooled token."""
        words = pattern.split()
        parts = tuple(word.removesuffix("*") for word in words)
        starred = [index for index, word in enumerate(words) if word in ("[CLS]*", "[SEP]*")]
        paired = parts.count("s") > 0 and parts.count("s") % 2 == 0
        if not (paired and len(starred) == 1 and set(parts) <= {"[CLS]", "[SEP]", "s"}):
            raise ValueError("a layout has an even number of s, and one [CLS] or [SEP] with a *")
        return cls(parts, starred[0])

    @property
    def reach(self) -> int:
        """Sentences on each side of the middle."""
        return self.parts.count("s") // 2

    @property
    def readings(self) -> list[tuple[int, int]]:
        """The parts that the head reads, each with its gap's distance from the middle.

        The pooled one comes first. The others are the separators that carry auxiliary losses.
        """
        separators = [index for index, part in enumerate(self.parts) if part == "[SEP]"]
        placed = [(index, self.parts[:index].count("s") - self.reach) for index in separators]
        return [(self.pooled, 0), *(p for p in placed if 0 < abs(p[1]) < self.reach)]

    def fill(self, sentences: Sequence[Ints], settings: WindowSettings) -> tuple[Ints, Ints]:
        """The window's tokens, and where each part starts. Long sentences lose their middles."""
        room = settings.size - (len(self.parts) - len(sentences))
        longest = room
        while sum(min(len(sentence), longest) for sentence in sentences) > room:
            longest -= 1
        markers = {"[CLS]": [settings.opener_id], "[SEP]": [settings.separator_id]}
        rest = (_shortened(sentence, longest) for sentence in sentences)
        pieces = [np.array(markers.get(p) or next(rest), np.int64) for p in self.parts]
        return np.concatenate(pieces), np.cumsum([0, *map(len, pieces[:-1])])


def _shortened(sentence: Ints, length: int) -> Ints:
    if len(sentence) <= length:
        return sentence
    return np.delete(sentence, np.s_[length - length // 2 : len(sentence) - length // 2])


def _rounded_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
