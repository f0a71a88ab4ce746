"""Paragraphs as chunks for retrieval."""

from collections.abc import Iterator, Sequence

from alinea.api import Model, segmenter_for
from alinea.blocks import Block, Kind
from alinea.options import Options, OptionValues
from alinea.segmenter import Segmenter

Chunk = tuple[int, int]


def find_chunks(texts: Sequence[str], model: Model, values: OptionValues) -> Iterator[list[Chunk]]:
    """Where each text's paragraphs start and end."""
    segmenter, options = segmenter_for(model), Options(**values)
    for paragraphs in segmenter.split_many(texts, **values):
        yield [c for p in paragraphs for c in _fitted(p.text, p.start, segmenter, options)]


def _fitted(text: str, start: int, segmenter: Segmenter, options: Options) -> Iterator[Chunk]:
    """`split` leaves a heading whole, but an embedding model's limit has no exceptions."""
    cuts = [] if options.fits(text) else segmenter.divide([Block(text, Kind.PARAGRAPH)], options)[0]
    starts, ends = [0, *(cut.start for cut in cuts)], [*(cut.end for cut in cuts), len(text)]
    return ((start + first, start + last) for first, last in zip(starts, ends, strict=True))
