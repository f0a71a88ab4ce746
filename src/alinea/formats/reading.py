"""From a file to a document."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from alinea.blocks import Kind
from alinea.errors import InputError
from alinea.formats.document import Document, Role, Settings
from alinea.formats.limits import MAX_FILE_BYTES, check_size
from alinea.formats.table import format_of, reader


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts the input's name before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def read_stream(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_FILE_BYTES + 1)
    check_size(len(data), MAX_FILE_BYTES, "the file")
    return data


def read_document(data: bytes, format: str, settings: Settings) -> Document:
    return reader(format)(data, settings)


def read_paragraphs(path: Path, settings: Settings | None = None) -> list[list[str]]:
    """A file's prose paragraphs, unwrapped: one list, or in JSON Lines one for each record."""
    with naming(path), path.open("rb") as stream:
        data = read_stream(stream)
        document = read_document(data, format_of(path) or "text", settings or Settings())
    records: dict[int, list[str]] = {}
    for part in document.parts:
        if part.block.kind is not Kind.FIXED and part.role in (Role.PARAGRAPH, Role.QUOTE):
            records.setdefault(part.record, []).append(" ".join(part.block.text.split()))
    return list(records.values())
