"""Read, divide, write: the path that every format takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from alinea.blocks import Block, Break, Progress
from alinea.formats.document import Breaks, Document, Settings
from alinea.formats.writers import WRITERS
from alinea.options import Options


class Divider(Protocol):
    """What the formats need of a `Segmenter`."""

    def divide(
        self, blocks: Sequence[Block], options: Options, progress: Progress | None
    ) -> list[list[Break]]: ...

    def divide_many(
        self, documents: Iterable[Sequence[Block]], options: Options
    ) -> Iterator[list[list[Break]]]: ...


@dataclass(frozen=True, slots=True)
class Output:
    data: bytes
    format: str
    added: int
    """How many breaks were added."""


def write(document: Document, breaks: Breaks, own: str, format: str, settings: Settings) -> Output:
    """Writes a document that was read as `own`. Another format is always UTF-8."""
    if format == own and document.rewrite:
        data = document.rewrite(breaks)
    else:
        # Half a surrogate pair can come from a JSON escape, and goes back to being one.
        data = WRITERS[format][0](document, breaks, settings).encode(errors="backslashreplace")
    return Output(data, format, sum(map(len, breaks)))


def find_breaks(
    document: Document, divider: Divider, options: Options, progress: Progress | None = None
) -> Breaks:
    records = document.records()
    if len(records) == 1:
        return divider.divide(records[0], options, progress)
    breaks: list[list[Break]] = []
    for done, found in enumerate(divider.divide_many(records, options), 1):
        breaks += found
        if progress:
            progress(done, len(records))
    return breaks
