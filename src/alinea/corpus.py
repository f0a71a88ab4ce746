"""Paragraphed text to train on or to score against."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alinea.errors import InputError
from alinea.formats.compression import READ_ERRORS, is_compressed, is_json_lines, uncompressed
from alinea.formats.folders import walk
from alinea.formats.table import TRANSCRIPTS, format_of


@dataclass(frozen=True)
class Sample:
    """One document, in its author's paragraphs. None of them is blank."""

    id: str
    paragraphs: list[str]
    language: str | None = None
    source: str | None = None
    author: str | None = None


def read_corpus(path: Path) -> Iterator[Sample]:
    """Reads JSON Lines of `paragraphs`, a document, or a folder tree of either, in sorted order.

    Documents with no prose are skipped.
    """
    if path.is_dir():
        samples = _folder(path)
    elif is_compressed(path) or is_json_lines(path):
        samples = _json_lines(path)
    else:
        samples = _document(path, path.name)
    found = False
    for sample in samples:
        if sample.paragraphs:
            found = True
            yield sample
    if not found:
        raise InputError(f"{path}: holds no paragraphs; give documents or JSON Lines with prose")


def _folder(root: Path) -> Iterator[Sample]:
    for path in filter(Path.is_file, walk(root)):
        name = path.relative_to(root)
        if is_json_lines(path):
            yield from _json_lines(path)
        elif format_of(path) not in (None, *TRANSCRIPTS):
            yield from _document(path, name.as_posix(), name.parts[0] if name.parent.name else None)


def _document(path: Path, name: str, source: str | None = None) -> Iterator[Sample]:
    from alinea.formats.reading import read_paragraphs

    if format_of(path) in TRANSCRIPTS:
        raise InputError(
            f"{path}: subtitles and Whisper JSON have no author's paragraphs;"
            " if this is JSON Lines, name it .jsonl"
        )
    try:
        yield from (Sample(name, paragraphs, source=source) for paragraphs in read_paragraphs(path))
    except OSError as error:
        raise _unreadable(path, error) from error


def _json_lines(path: Path) -> Iterator[Sample]:
    try:
        with path.open("rb") as stream, uncompressed(stream, path, "rb") as content:
            for number, line in enumerate(io.TextIOWrapper(content, "utf-8-sig"), 1):
                if line.strip():
                    yield _sample(line, path, number)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8; save JSON Lines as UTF-8") from error
    except READ_ERRORS as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}")


def _sample(line: str, path: Path, number: int) -> Sample:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: line {number} is not JSON; put one object a line") from error
    paragraphs = record.get("paragraphs") if isinstance(record, dict) else None
    if not isinstance(paragraphs, list) or not all(isinstance(p, str) for p in paragraphs):
        raise InputError(f'{path}: line {number} needs "paragraphs", a list of strings')
    return Sample(
        id=_label(record.get("id")) or f"{path.name}:{number}",
        paragraphs=[stripped for p in paragraphs if (stripped := p.strip())],
        language=_label(record.get("lang") or record.get("language")),
        source=_label(record.get("source")),
        author=_label(record.get("author")),
    )


def _label(value: Any) -> str | None:
    return None if value is None else str(value)
