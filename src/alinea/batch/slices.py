"""Reads inputs as slices: the pieces of work that are handed out, and remembered once done."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from alinea.batch.plan import JSON_LINES, PARQUET, Source
from alinea.errors import InputError
from alinea.formats.compression import READ_ERRORS, uncompressed
from alinea.formats.document import Settings
from alinea.formats.limits import MAX_TEXT_BYTES
from alinea.formats.reading import read_file

SLICE_SIZE = 64_000
"""In bytes: a few seconds of one core's work, which is all that a kill can undo."""


class Item(NamedTuple):
    """A line, a row or a whole document, as it was read."""

    number: int
    content: Any
    size: int
    position: int
    """About how many bytes of the file have been read with it."""


@dataclass(frozen=True, slots=True)
class Slice:
    source: Source
    index: int
    items: list[Item]
    last: bool = False
    fault: str | None = None
    """Why the file could be read no further."""


def read_slices(work: Iterable[tuple[Source, int]], settings: Settings) -> Iterator[Slice]:
    """Takes each source with the number of its slices that are done, and leaves those out."""
    for source, done in work:
        yield from (s for s in _slices(source, settings) if s.index >= done or s.last)


def explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def _slices(source: Source, settings: Settings) -> Iterator[Slice]:
    items: list[Item] = []
    index, size, fault = 0, 0, None
    try:
        for item in _items(source, settings):
            if size >= SLICE_SIZE:
                yield Slice(source, index, items)
                items, index, size = [], index + 1, 0
            items.append(item)
            size += item.size
    except (InputError, UnicodeError, *READ_ERRORS) as error:
        fault = explain(error)
        if items and source.format == JSON_LINES:
            fault = f"after line {items[-1].number}, it {fault}"
    yield Slice(source, index, items, last=True, fault=fault)


def _items(source: Source, settings: Settings) -> Iterable[Item]:
    if not source.path.is_file():
        raise InputError("it is a link to a folder, a broken link, or not open to reading")
    if source.format is None:
        raise InputError("its extension names no format that Alinea reads; rename or convert it")
    if source.format == JSON_LINES:
        return _lines(source, settings.encoding)
    if source.format == PARQUET:
        from alinea.batch.parquet import read_rows

        return map(Item._make, read_rows(source, settings.field))
    return [Item(1, read_file(source.path), source.size, source.size)]


def _lines(source: Source, encoding: str | None) -> Iterator[Item]:
    with source.path.open("rb") as stream, uncompressed(stream, source.path, "rb") as content:
        encoding = encoding or json.detect_encoding(content.peek(4)[:4])
        # Bytes that cannot be decoded spoil only their own line.
        lines = io.TextIOWrapper(content, encoding, "surrogateescape")
        for number, line in enumerate(iter(lambda: lines.readline(MAX_TEXT_BYTES + 1), ""), 1):
            rest = line
            while len(rest) > MAX_TEXT_BYTES and not rest.endswith("\n"):
                rest = lines.readline(MAX_TEXT_BYTES + 1)
            # Files that were joined end to end have a byte-order mark at each seam.
            if (text := line.removeprefix("\ufeff").removesuffix("\n")).strip():
                yield Item(number, text, len(line), stream.tell())
