"""`alinea split`: files or standard input in, paragraphs out."""

import argparse
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from alinea.cli import inputs
from alinea.cli.main import FAILED, report
from alinea.cli.shaping import add_shaping, open_segmenter, shaping
from alinea.errors import AlineaError, OptionError
from alinea.formats.document import Settings
from alinea.formats.outputs import Guard, check_in_place, choose_format, name_for
from alinea.formats.pipeline import Divider, Output, find_breaks, write
from alinea.formats.reading import naming
from alinea.formats.saving import save
from alinea.formats.table import ARCHIVES
from alinea.formats.writers import WRITERS
from alinea.options import Options


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_inputs(parser)
    add = parser.add_argument
    where = parser.add_mutually_exclusive_group().add_argument
    where("-o", "--output", metavar="OUT", help="a file, or a folder for several inputs")
    where("--in-place", action="store_true", help="overwrite each input, in its own format")
    targets = ", ".join(WRITERS)
    add("--to", metavar="FORMAT", help=f"{targets} (default: by OUT's extension, or the input's)")

    add_shaping(parser)
    inputs.add_layout(parser)


def run(arguments: argparse.Namespace) -> int:
    sources = inputs.find_sources(arguments.files, "split")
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
        name = inputs.name_of(source)
        with naming(name):
            data, own, document = inputs.read_source(source, self.arguments.format, self.settings)
            format = choose_format(document, own, self.arguments.to, self.file)
            if self.settings.track_changes and format != "docx":
                raise OptionError(f"--track-changes is for DOCX, and the output is {format}")
            target = self._target(source, own, format)
            with inputs.progress_bar(name, quiet=self.arguments.quiet) as progress:
                breaks = find_breaks(document, self.divider, self.options, progress)
            output = write(document, breaks, own, format, self.settings)
        if target is None:
            self._print(output)
        elif not (self.arguments.in_place and output.data == data):
            save(target, output.data)
        if not self.arguments.quiet:
            # Reflowing takes the old breaks out first, so some of these were there before.
            verb = "placed afresh" if self.settings.reflow else "added"
            added = f"{output.added} break{'s' * (output.added != 1)} {verb}"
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
        inputs.print_bytes(self.separator + output.data)
        ended = output.data.endswith(b"\n")
        self.separator = b"\n" * ((not ended) + (output.format not in ("json", "jsonl")))
        if not ended and sys.stdout.isatty():
            print(file=sys.stderr)


def _plan(arguments: argparse.Namespace, sources: list[Path | None]) -> _Job:
    options = Options(**shaping(arguments))
    settings = inputs.settings(arguments)
    several = len(sources) > 1
    file = folder = None
    if arguments.output not in (None, inputs.STANDARD):
        path = Path(arguments.output)
        if not (several or path.is_dir() or arguments.output.endswith(("/", os.sep))):
            file = path
        elif path.exists() and not path.is_dir():
            raise OptionError(f"with several inputs -o is a folder, but {path} is a file")
        else:
            folder = path
    divider = open_segmenter(arguments)
    guard = inputs.guard(sources, "write elsewhere, or ask for --in-place")
    return _Job(arguments, divider, options, settings, guard, file, folder, several)
