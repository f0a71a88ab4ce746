"""Compressed JSON Lines, known by the extension."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import IO, Any, Literal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CODECS: dict[str, Callable[..., Any]] = {
    # With no name or time in the header, the same content gives the same bytes.
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 6, stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)


def is_compressed(path: PurePath) -> bool:
    return path.suffix.lower() in _CODECS


def is_json_lines(path: PurePath) -> bool:
    """Corpora such as C4 name their compressed JSON Lines `.json.gz`."""
    if is_compressed(path):
        return path.stem.lower().endswith((".jsonl", ".ndjson", ".json"))
    return path.suffix.lower() in (".jsonl", ".ndjson")


def uncompressed(
    stream: IO[bytes], name: PurePath, mode: Literal["rb", "wb"]
) -> AbstractContextManager[Any]:
    """The content of an open file that is compressed as its name says, or not at all."""
    codec = _CODECS.get(name.suffix.lower())
    return codec(stream, mode) if codec else nullcontext(stream)
