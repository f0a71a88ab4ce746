"""The frozen layers' output for each window, computed once for all runs, sets and folds."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import torch
from torch import Tensor

from alinea.errors import InputError
from alinea.windows import Ints

_ROWS_A_COMMIT = 512
_BUSY_SECONDS = 600
_PAGE = 65536
_TABLE = "windows (ids BLOB PRIMARY KEY, states BLOB)"

_Compute = Callable[[list[Ints]], Iterable[Tensor]]


def remembered(path: Path, rows: Sequence[Ints], compute: _Compute) -> list[Tensor]:
    """Each row's states in bfloat16. `compute` is asked only for the rows that `path` lacks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, _BUSY_SECONDS)) as store:
            store.execute(f"PRAGMA page_size = {_PAGE}")
            with store:
                store.execute("BEGIN IMMEDIATE")  # No other command is halfway through a page.
                if path.stat().st_size % _PAGE:  # SQLite would fill the page up with zeros.
                    raise sqlite3.DatabaseError("the file is cut short")
                store.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
            return _fill_and_read(store, rows, compute)
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}; if deleted, it is computed again") from error


def _fill_and_read(
    store: sqlite3.Connection, rows: Sequence[Ints], compute: _Compute
) -> list[Tensor]:
    keys = [row.astype("<i4").tobytes() for row in rows]
    known = {key for (key,) in store.execute("SELECT ids FROM windows")}
    wanted = {key: row for key, row in zip(keys, rows, strict=True) if key not in known}
    missing = sorted(wanted, key=len)
    for start in range(0, len(missing), _ROWS_A_COMMIT):
        some = missing[start : start + _ROWS_A_COMMIT]
        states = [_packed(found) for found in compute([wanted[key] for key in some])]
        with store:
            records = zip(some, states, strict=True)
            store.executemany("INSERT OR IGNORE INTO windows VALUES (?, ?)", records)
    query = "SELECT states FROM windows WHERE ids = ?"
    blobs = (store.execute(query, [key]).fetchone()[0] for key in keys)
    return [_unpacked(blob, len(row)) for blob, row in zip(blobs, rows, strict=True)]


def _packed(states: Tensor) -> bytes:
    return states.bfloat16().view(torch.int16).cpu().numpy().tobytes()


def _unpacked(blob: bytes, tokens: int) -> Tensor:
    return torch.frombuffer(bytearray(blob), dtype=torch.bfloat16).view(tokens, -1)
