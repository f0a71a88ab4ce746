"""What a job reads, and where each output goes."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from alinea.errors import OptionError
from alinea.formats.compression import is_json_lines
from alinea.formats.folders import walk
from alinea.formats.outputs import Guard, name_for
from alinea.formats.table import TRANSCRIPTS, format_of

JSON_LINES, PARQUET = "jsonl", "parquet"
TABLES = (JSON_LINES, PARQUET)
"""The formats that hold many records. A file of any other is one record."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """Its path inside the input folder, or its file name."""
    path: Path
    format: str | None
    target: Path
    to: str | None
    size: int
    stamp: str


@dataclass(frozen=True)
class Plan:
    sources: list[Source]
    journal: Path
    rejects: Path

    @property
    def tag(self) -> str:
        """Tells this job's drafts from those of another in the same folder."""
        return hashlib.sha256(bytes(Path(self.journal.name))).hexdigest()[:12]


def make_plan(source: Path, output: Path, to: str | None) -> Plan:
    source.stat()  # A missing input is named as that, whatever else is wrong.
    return _for_tree(source, output, to) if source.is_dir() else _for_file(source, output, to)


def stamp_of(path: Path) -> str:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _for_file(source: Path, output: Path, to: str | None) -> Plan:
    format = _format(source)
    if format not in TABLES or not source.is_file():
        raise OptionError(
            f"{source} is not a folder, JSON Lines (.jsonl) or Parquet (.parquet);"
            " for one document, use `alinea split`"
        )
    if to:
        raise OptionError("--to is for the documents in a folder; records keep their format")
    if output.is_dir() or not (output.suffix or output.exists()):
        output /= source.name
    if _format(output) != format:
        raise OptionError(f"the output keeps the input's format; name it like {source.name}")
    guard = Guard([source])
    return Plan(
        [_source(source.name, source, format, guard.check(output), format)],
        output.with_name(f".{output.name}.journal"),
        guard.check(output.with_name(f"{output.name}.rejects")),
    )


def _for_tree(root: Path, output: Path, to: str | None) -> Plan:
    inner, outer = root.resolve(), output.resolve()
    if inner.is_relative_to(outer) or outer.is_relative_to(inner):
        raise OptionError(f"{root} and {output} overlap; write to a folder beside the input")
    if output.is_file() or (not output.exists() and _format(output) in TABLES):
        raise OptionError(f"a folder is written to a folder, and {output} names a file")
    # An empty marker, such as Spark's _SUCCESS, holds nothing to lose.
    paths = [p for p in walk(root) if _format(p) or not p.is_file() or p.stat().st_size]
    if not any(map(_format, paths)):
        raise OptionError(f"{root} holds no documents, JSON Lines or Parquet")

    guard = Guard(paths)
    folders: dict[Path, Guard] = defaultdict(lambda: Guard([]))
    sources = {}
    # Files that keep their format have first claim to their names.
    for path in sorted(paths, key=lambda path: _format(path) != _target_format(path, to)):
        name, format, written = path.relative_to(root), _format(path), _target_format(path, to)
        target = output / name
        if format and written:
            target = folders[name.parent].place(target.parent, name_for(path, format, written))
        sources[path] = _source(name.as_posix(), path, format, guard.check(target), written)
    return Plan([sources[path] for path in paths], output / ".journal", output / "_rejects")


def _source(name: str, path: Path, format: str | None, target: Path, to: str | None) -> Source:
    size = path.stat().st_size if path.is_file() else 0
    return Source(name, path, format, target, to, size, stamp_of(path))


def _format(path: Path) -> str | None:
    if path.suffix.lower() == ".parquet":
        return PARQUET
    return JSON_LINES if is_json_lines(path) else format_of(path)


def _target_format(path: Path, to: str | None) -> str | None:
    format = _format(path)
    if format is None or format in TABLES:
        return format
    return to or ("text" if format in TRANSCRIPTS else format)
