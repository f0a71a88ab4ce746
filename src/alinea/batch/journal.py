"""What a job has done so far, in SQLite, so that a kill at any moment leaves it consistent."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alinea.batch.plan import Source, stamp_of
from alinea.batch.worker import Result
from alinea.errors import AlineaError

# The exclusive lock keeps a second job out, and ends with the process. With it, the log needs no
# shared memory, which network file systems lack.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS job (id INTEGER PRIMARY KEY, signature TEXT, finished INTEGER);
CREATE TABLE IF NOT EXISTS files (
    name BLOB PRIMARY KEY, input TEXT, output TEXT, fault TEXT,
    records INTEGER DEFAULT 0, added INTEGER DEFAULT 0
);
CREATE TABLE IF NOT EXISTS slices (
    name BLOB REFERENCES files ON DELETE CASCADE, number INTEGER, position INTEGER,
    records INTEGER, added INTEGER, rejects TEXT, data BLOB, PRIMARY KEY (name, number)
);
COMMIT;
"""


class Journal:
    """A file's slices wait here until it is whole. Then only counts and rejects are kept."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    def unfinished(self) -> str | None:
        """The signature of a job that was stopped before its end."""
        row = self._run("SELECT signature FROM job WHERE NOT finished").fetchone()
        return row[0] if row else None

    def begin(self, signature: str, *, restart: bool) -> None:
        with self._database:
            if restart or self._run("SELECT signature FROM job").fetchone() != (signature,):
                self._run("DELETE FROM files")
            self._run("REPLACE INTO job VALUES (1, ?, FALSE)", (signature,))

    def end(self) -> None:
        with self._database:
            self._run("UPDATE job SET finished = TRUE")

    def resume(self, source: Source) -> tuple[int, int] | None:
        """How many slices and bytes of a source are done, or None if its output is up to date."""
        key, current = _key(source), json.dumps([source.stamp, source.target.name])
        row = self._run("SELECT input, output, fault FROM files WHERE name = ?", key).fetchone()
        if row == (current, stamp_of(source.target), None):
            return None
        # A file that could not be read is tried again, as the cause may have passed.
        if row != (current, None, None):
            with self._database:
                self._run("DELETE FROM files WHERE name = ?", key)
                self._run("INSERT INTO files (name, input) VALUES (?, ?)", (*key, current))
        query = "SELECT count(*), coalesce(max(position), 0) FROM slices WHERE name = ?"
        slices, position = self._run(query, key).fetchone()
        return slices, position

    def add(self, result: Result) -> None:
        """Keeps a slice that is not its file's last."""
        with self._database:
            self._insert(result, zlib.compress(result.data, 1))

    def data(self, last: Result) -> Iterator[bytes]:
        """The output of a whole file, in order."""
        query = "SELECT data FROM slices WHERE name = ? AND number < ? ORDER BY number"
        for (data,) in self._run(query, (*_key(last.source), last.index)):
            yield zlib.decompress(data)
        yield bytes(last.data)

    def close(self, last: Result, *, written: bool) -> None:
        """Takes a file's last slice, once its output is in place or is given up."""
        key = _key(last.source)
        with self._database:
            self._insert(last, None)
            if not written:
                self._run("DELETE FROM slices WHERE name = ?", key)
            self._run(
                "UPDATE files SET output = ?, fault = ?, (records, added) ="
                " (SELECT total(records), total(added) FROM slices WHERE name = files.name)"
                " WHERE name = ?",
                (stamp_of(last.source.target), last.fault and json.dumps(last.fault), *key),
            )
            self._run("DELETE FROM slices WHERE name = ? AND rejects = '[]'", key)
            self._run("UPDATE slices SET data = NULL WHERE name = ?", key)

    def counts(self, source: Source) -> tuple[int, int]:
        """The records that were written, and the breaks added to them."""
        query = "SELECT records, added FROM files WHERE name = ?"
        records, added = self._run(query, _key(source)).fetchone()
        return records, added

    def rejects(self, source: Source) -> Iterator[dict[str, object]]:
        key = _key(source)
        for (found,) in self._run("SELECT rejects FROM slices WHERE name = ? ORDER BY number", key):
            yield from ({"file": source.name, **reject} for reject in json.loads(found))
        (fault,) = self._run("SELECT fault FROM files WHERE name = ?", key).fetchone()
        if fault:
            yield {"file": source.name, "reason": json.loads(fault)}

    def _insert(self, result: Result, data: bytes | None) -> None:
        counts = result.index, result.position, result.records, result.added
        self._run(
            "REPLACE INTO slices VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*_key(result.source), *counts, json.dumps(result.rejects), data),
        )


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_SET_UP)
            yield Journal(database)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise AlineaError(f"{path}: another job is writing this output; let it end") from error
        damaged = error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        advice = "delete it to start afresh" if damaged else "check its space and permissions"
        raise AlineaError(f"{path}: {error}; {advice}") from error


def _key(source: Source) -> tuple[bytes]:
    """A file's name need not be valid Unicode."""
    return (bytes(Path(source.name)),)
