"""Writes a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
    with writing_to(path):
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)


def _replace(path: Path, data: bytes) -> None:
    exists = path.exists()
    if exists and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".alinea-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as stream:
            if exists:
                shutil.copymode(path, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
