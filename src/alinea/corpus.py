"""Paragraphed text to train on or to score against."""

import gzip
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from alinea.errors import InputError

_OPENERS: dict[str, Callable[..., IO[str]]] = {".xz": lzma.open, ".gz": gzip.open}


@dataclass(frozen=True)
class Sample:
    """One document, in its author's paragraphs. None of them is blank."""

    id: str
    paragraphs: list[str]
    language: str | None = None
    source: str | None = None
    author: str | None = None


def read_corpus(path: Path) -> Iterator[Sample]:
    """Read JSON Lines with a `paragraphs` list on each line. Documents with no text are skipped."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip() and (sample := _sample(line, path, number)).paragraphs:
                    yield sample
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8; save JSON Lines as UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from error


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
