"""Which format an output takes, and where it may go."""

import os
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from alinea.errors import OptionError
from alinea.formats.document import Document
from alinea.formats.table import FORMATS, format_of
from alinea.formats.writers import WRITERS

_NEVER_WRITTEN = (".pdf", ".doc", ".odt", ".rtf")


def choose_format(document: Document, own: str, to: str | None, output: Path | None) -> str:
    """`to`, or what the output's extension stands for, or the input's own format."""
    choices = dict.fromkeys([*([own] if document.rewrite else []), *WRITERS])
    if to is None and output:
        suffix = output.suffix.lower()
        written = (name for name, (_, extension) in WRITERS.items() if extension == suffix)
        to = next(written, suffix[1:] if suffix in _NEVER_WRITTEN else format_of(output))
    if to is not None and to not in choices:
        raise OptionError(f"{own} cannot be written as {to}; choose from {', '.join(choices)}")
    return to or next(iter(choices))


def name_for(source: Path | None, own: str, format: str) -> Path:
    """The name of an input's output in a folder."""
    if source and format == own:
        return Path(source.name)
    suffix = WRITERS[format][1] if format in WRITERS else FORMATS[format][1][0]
    return Path((source.stem if source else "stdin") + suffix)


class Guard:
    """Keeps the outputs of one run off its inputs, and off each other."""

    def __init__(self, inputs: Iterable[Path | int], advice: str = "write elsewhere") -> None:
        self._advice = advice
        self._inputs = {_identity(source) for source in inputs} - {None}
        self._taken: set[str] = set()

    def check(self, output: Path) -> Path:
        if output.is_file() and _identity(output) in self._inputs:
            raise OptionError(f"the output, {output}, is an input; {self._advice}")
        return output

    def place(self, folder: Path, name: Path) -> Path:
        """A path that no earlier output has, even where file names ignore case."""
        names = chain([name.name], (f"{name.stem}-{number}{name.suffix}" for number in count(2)))
        free = next(each for each in names if each.casefold() not in self._taken)
        self._taken.add(free.casefold())
        return self.check(folder / free)


def _identity(source: Path | int) -> tuple[int, int] | None:
    """The same for every name and link that a file has."""
    try:
        status = os.stat(source)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def check_in_place(own: str, format: str) -> None:
    if format != own:
        raise OptionError(
            f"--in-place would turn this {own} file into {format}, and lose what {format}"
            " cannot hold; use -o"
        )
