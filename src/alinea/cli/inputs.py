"""What the commands that read documents share: arguments, reading, progress and printing."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path

from alinea.blocks import Progress
from alinea.errors import InputError, OptionError
from alinea.formats.document import Document, Settings
from alinea.formats.outputs import Guard
from alinea.formats.reading import read_document, read_file, read_stream
from alinea.formats.saving import writing_to
from alinea.formats.table import FORMATS, format_of

STANDARD = "-"
PATIENCE = 1
"""Seconds of work before a progress bar shows."""

Source = Path | None
"""None is standard input."""


def add_inputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="what to read; - or nothing is standard input")
    add(
        "--from",
        "--format",
        dest="format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by the extension, or text)",
    )
    add_reading(parser)


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--encoding", metavar="NAME", help="the input's encoding (default: detected)")
    add("--field", default="text", metavar="NAME", help="the field that holds each record's text")
    add("-q", "--quiet", action="store_true", help="print only errors on standard error")


def add_layout(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("formats").add_argument
    add("--unwrap", action="store_true", help="join hard-wrapped lines")
    add("--reflow", action="store_true", help="ignore the breaks in running prose")
    add("--timestamps", action="store_true", help="start a transcript's paragraphs with their time")
    add("--track-changes", action="store_true", help="write breaks as revisions in DOCX")


def settings(arguments: argparse.Namespace) -> Settings:
    return Settings(**{each.name: getattr(arguments, each.name) for each in fields(Settings)})


def find_sources(files: list[str], command: str) -> list[Source]:
    if not files and sys.stdin.isatty():
        raise OptionError(f"name a file, or pipe text in; see `alinea {command} --help`")
    return [None if name == STANDARD else Path(name) for name in files or [STANDARD]]


def name_of(source: Source) -> str:
    return str(source or "standard input")


def guard(sources: list[Source], advice: str) -> Guard:
    inputs: list[Path | int] = [source for source in sources if source]
    if None in sources:
        with suppress(OSError):  # Standard input may be a file, which is an input like any other.
            inputs.append(sys.stdin.fileno())
    return Guard(inputs, advice)


def read_source(
    source: Source, format: str | None, settings: Settings
) -> tuple[bytes, str, Document]:
    """Its bytes, its format and what it holds."""
    if source and source.is_dir():
        raise InputError(f"it is a folder; name the files in it, as in {source}/*.txt")
    data = read_file(source) if source else read_stream(sys.stdin.buffer)
    own = format or (source and format_of(source)) or "text"
    return data, own, read_document(data, own, settings)


def print_bytes(data: bytes) -> None:
    with writing_to("standard output"):
        # A pipe that closes part way takes only some of the bytes, and raises nothing yet.
        rest = memoryview(data)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()


@contextmanager
def progress_bar(name: str, *, quiet: bool) -> Iterator[Progress | None]:
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining}"
    with tqdm(desc=name, delay=PATIENCE, leave=False, bar_format=layout) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
