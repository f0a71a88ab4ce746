"""The frozen layers' output for each window, computed once for all runs, sets and folds."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import torch
from torch import Tensor

from alinea.windows import Ints

_ROWS_A_COMMIT = 512
_BUSY_SECONDS = 600


def remembered(
    path: Path, rows: Sequence[Ints], compute: Callable[[list[Ints]], Iterable[Tensor]]
) -> list[Tensor]:
    """Each row's states in bfloat16. `compute` is asked only for the rows that `path` lacks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = [row.astype("<i4").tobytes() for row in rows]
    with closing(sqlite3.connect(path, _BUSY_SECONDS)) as store:
        store.execute("PRAGMA page_size = 65536")
        store.execute("CREATE TABLE IF NOT EXISTS windows (ids BLOB PRIMARY KEY, states BLOB)")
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
