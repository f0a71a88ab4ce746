"""From a file to a document."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from alinea.blocks import Kind
from alinea.errors import AlineaError, InputError
from alinea.formats.document import Document, Role, Settings
from alinea.formats.limits import MAX_FILE_BYTES, MEGABYTE, check_size
from alinea.formats.table import ARCHIVES, format_of, reader
from alinea.lines import unwrapped

_SIGNATURES = {
    b"%PDF-": "it is a PDF; extract its text first, for example with pdftotext",
    b"\xd0\xcf\x11\xe0": (
        "it is an old Word .doc, or a document with a password; save it as .docx with no password"
    ),
    b"{\\rtf": "it is RTF; save it as .docx or as plain text",
}


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts the input's name before the message of any error of ours."""
    try:
        yield
    except AlineaError as error:
        raise type(error)(f"{source}: {error}") from error


def read_stream(stream: BinaryIO) -> bytes:
    data = bytearray()
    while chunk := stream.read(MEGABYTE):
        data += chunk
        check_size(len(data), MAX_FILE_BYTES, "the file")
    return bytes(data)


def read_file(path: Path) -> bytes:
    check_size(path.stat().st_size, MAX_FILE_BYTES, "the file")
    with path.open("rb") as stream:
        return read_stream(stream)


def read_document(data: bytes, format: str, settings: Settings) -> Document:
    for signature, problem in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(problem)
    if data.startswith(b"PK\x03\x04") and format not in ARCHIVES:
        raise InputError("it is a ZIP archive; unpack it, or name its format with --from docx|epub")
    return reader(format)(data, settings)


def read_paragraphs(path: Path, settings: Settings | None = None) -> list[list[str]]:
    """A file's prose paragraphs, unwrapped: one list, or in JSON Lines one for each record."""
    with naming(path):
        document = read_document(read_file(path), format_of(path) or "text", settings or Settings())
    records: dict[int, list[str]] = {}
    for part in document.parts:
        if part.block.kind is not Kind.FIXED and part.role in (Role.PARAGRAPH, Role.QUOTE):
            records.setdefault(part.record, []).append(unwrapped(part.block.text))
    return list(records.values())
