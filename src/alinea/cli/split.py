"""`alinea split`: files or standard input in, paragraphs out."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path

from alinea.blocks import Progress
from alinea.cli.main import FAILED, report
from alinea.cli.shaping import add_shaping, shaping
from alinea.errors import AlineaError, InputError, OptionError
from alinea.formats.document import Settings
from alinea.formats.outputs import Guard, check_in_place, choose_format, name_for
from alinea.formats.pipeline import Divider, Output, find_breaks, write
from alinea.formats.reading import naming, read_document, read_file, read_stream
from alinea.formats.saving import save, writing_to
from alinea.formats.table import ARCHIVES, FORMATS, format_of
from alinea.formats.writers import WRITERS
from alinea.options import Options
from alinea.segmenter import Segmenter

STANDARD = "-"
PATIENCE = 1
"""Seconds of work before a progress bar shows."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="what to divide; - or nothing is standard input")
    where = parser.add_mutually_exclusive_group().add_argument
    where("-o", "--output", metavar="OUT", help="a file, or a folder for several inputs")
    where("--in-place", action="store_true", help="overwrite each input, in its own format")
    targets = ", ".join(WRITERS)
    add("--to", metavar="FORMAT", help=f"{targets} (default: by OUT's extension, or the input's)")
    add(
        "--from",
        "--format",
        dest="format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by the extension, or text)",
    )
    add("-q", "--quiet", action="store_true", help="print only errors on standard error")

    add_shaping(parser)

    add = parser.add_argument_group("formats").add_argument
    add("--encoding", metavar="NAME", help="the input's encoding (default: detected)")
    add("--unwrap", action="store_true", help="join hard-wrapped lines")
    add("--reflow", action="store_true", help="ignore the breaks in running prose")
    add("--timestamps", action="store_true", help="start a transcript's paragraphs with their time")
    add("--track-changes", action="store_true", help="write breaks as revisions in DOCX")
    add("--field", default="text", metavar="NAME", help="the field to read in JSON Lines")


def run(arguments: argparse.Namespace) -> int:
    if not arguments.files and sys.stdin.isatty():
        raise OptionError("name a file to divide, or pipe text in; see `alinea split --help`")
    sources = [None if name == STANDARD else Path(name) for name in arguments.files or [STANDARD]]
    if arguments.in_place and None in sources:
        raise OptionError("--in-place needs files, not standard input")
    job = _plan(arguments, sources)
    if len(sources) == 1:
        job.split(sources[0])
        return 0
    status = 0
    for source in dict.fromkeys(sources):
        try:
            job.split(source)
        except BrokenPipeError:
            raise
        except (AlineaError, OSError) as error:
            report(error)
            status = FAILED
    return status


@dataclass
class _Job:
    arguments: argparse.Namespace
    divider: Divider
    options: Options
    settings: Settings
    guard: Guard
    file: Path | None
    folder: Path | None
    several: bool
    separator: bytes = b""
    """What keeps the next output on standard output apart from the last."""

    def split(self, source: Path | None) -> None:
        name = str(source or "standard input")
        with naming(name):
            if source and source.is_dir():
                raise InputError(f"it is a folder; name the files in it, as in {source}/*.txt")
            data = read_file(source) if source else read_stream(sys.stdin.buffer)
            own = self.arguments.format or (source and format_of(source)) or "text"
            document = read_document(data, own, self.settings)
            format = choose_format(document, own, self.arguments.to, self.file)
            target = self._target(source, own, format)
            with _progress_bar(name, quiet=self.arguments.quiet) as progress:
                breaks = find_breaks(document, self.divider, self.options, progress)
            output = write(document, breaks, own, format, self.settings)
        if target is None:
            self._print(output)
        elif not (self.arguments.in_place and output.data == data):
            save(target, output.data)
        if not self.arguments.quiet:
            added = f"{output.added} break{'s' * (output.added != 1)} added"
            where = f", in {target}" if self.folder else ""
            print(f"{name}: {added}{where}", file=sys.stderr)

    def _target(self, source: Path | None, own: str, format: str) -> Path | None:
        """None for standard output."""
        if self.arguments.in_place:
            check_in_place(own, format)
            return source
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
            return self.guard.place(self.folder, name_for(source, own, format))
        if self.file:
            return self.guard.check(self.file)
        if format in ARCHIVES and (self.several or sys.stdout.isatty()):
            raise OptionError(f"{format} cannot be printed; save it with -o, or add --to text")
        return None

    def _print(self, output: Output) -> None:
        with writing_to("standard output"):
            # A pipe that closes part way takes only some of the bytes, and raises nothing yet.
            rest = memoryview(self.separator + output.data)
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]
            sys.stdout.buffer.flush()
        ended = output.data.endswith(b"\n")
        self.separator = b"\n" * ((not ended) + (output.format not in ("json", "jsonl")))
        if not ended and sys.stdout.isatty():
            print(file=sys.stderr)


def _plan(arguments: argparse.Namespace, sources: list[Path | None]) -> _Job:
    options = Options(**shaping(arguments))
    settings = Settings(**{each.name: getattr(arguments, each.name) for each in fields(Settings)})
    several = len(sources) > 1
    file = folder = None
    if arguments.output not in (None, STANDARD):
        path = Path(arguments.output)
        if not (several or path.is_dir() or arguments.output.endswith(("/", os.sep))):
            file = path
        elif path.exists() and not path.is_dir():
            raise OptionError(f"with several inputs -o is a folder, but {path} is a file")
        else:
            folder = path
    inputs: list[Path | int] = [source for source in sources if source]
    if None in sources:
        with suppress(OSError):  # Standard input may be a file, which is an input like any other.
            inputs.append(sys.stdin.fileno())
    divider = Segmenter(arguments.model, threads=arguments.threads)
    return _Job(arguments, divider, options, settings, Guard(inputs), file, folder, several)


@contextmanager
def _progress_bar(name: str, *, quiet: bool) -> Iterator[Progress | None]:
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
