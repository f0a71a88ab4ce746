"""Read, divide, write: the path that every format takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from alinea.blocks import Block, Break
from alinea.formats.document import Breaks, Document
from alinea.options import Options

Progress = Callable[[int, int], None]


class Divider(Protocol):
    """What the formats need of a `Segmenter`."""

    def divide(
        self, blocks: Sequence[Block], options: Options, progress: Progress | None
    ) -> list[list[Break]]: ...

    def divide_many(
        self, documents: Iterable[Sequence[Block]], options: Options
    ) -> Iterator[list[list[Break]]]: ...


def find_breaks(
    document: Document, divider: Divider, options: Options, progress: Progress | None = None
) -> Breaks:
    records = [
        [part.block for part in parts]
        for _, parts in groupby(document.parts, key=lambda part: part.record)
    ]
    if len(records) == 1:
        return divider.divide(records[0], options, progress)
    breaks: list[list[Break]] = []
    for done, found in enumerate(divider.divide_many(records, options), 1):
        breaks += found
        if progress:
            progress(done, len(records))
    return breaks
