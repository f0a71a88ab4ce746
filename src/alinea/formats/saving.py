"""Writes a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_ADVICE = {
    errno.ENOSPC: "free some space or write elsewhere",
    errno.EDQUOT: "free some space or write elsewhere",
    errno.EFBIG: "write elsewhere",
    errno.EACCES: "change the permissions or write elsewhere",
    errno.EROFS: "write elsewhere",
    errno.ENOENT: "make its folder first",
}


@contextmanager
def writing_to(target: object) -> Iterator[None]:
    """Makes a failure name `target`, and not a temporary file, and say what to do."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        cause = filter(None, (error.strerror, _ADVICE.get(error.errno)))
        raise OSError(error.errno, "; ".join(cause), str(target)) from error


def save(path: Path, data: bytes) -> None:
    with saving(path) as stream:
        stream.write(data)


@contextmanager
def saving(path: Path, tag: str | None = None) -> Iterator[IO[bytes]]:
    """A stream that becomes the file once it is whole.

    A job that gives the same `tag` each time takes over the draft that a killed run left.
    """
    with writing_to(path):
        special = path.exists() and not path.is_file()  # A pipe or a device must not be replaced.
        with path.open("wb") if special else _replacing(path.resolve(), tag) as stream:
            yield stream


@contextmanager
def _replacing(path: Path, tag: str | None) -> Iterator[IO[bytes]]:
    exists = path.exists()
    if exists and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".alinea-{tag or os.urandom(6).hex()}")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            if exists:
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
