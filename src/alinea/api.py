"""The jobs of `alinea split`, as functions."""

from dataclasses import fields, replace
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Unpack

from alinea.errors import InputError, OptionError
from alinea.formats.document import Breaks, Document, Settings, SettingValues
from alinea.formats.outputs import Guard, check_in_place, choose_format
from alinea.formats.pieces import source_pieces
from alinea.formats.pipeline import Output, find_breaks, write
from alinea.formats.reading import naming, read_document, read_file
from alinea.formats.saving import save
from alinea.formats.table import ARCHIVES, format_of
from alinea.formats.writers import text_paragraphs
from alinea.options import Options, OptionValues
from alinea.segmenter import Paragraph, Segmenter

Model = str | PathLike[str] | Segmenter | None


class Values(OptionValues, SettingValues, total=False):
    """The keyword arguments that shape paragraphs, and those that say how files are read."""


def split(
    text: str, *, model: Model = None, format: str | None = None, **values: Unpack[Values]
) -> list[Paragraph]:
    """Divides `text` into paragraphs, such that `text[p.start:p.end] == p.text`.

    In a `format` whose paragraphs are no slices of it (HTML, subtitles, JSON Lines), offsets
    count in what `split_text(text, format=format, to="text")` returns.
    """
    options, settings = _sort(values)
    if format is None and settings == Settings():
        return segmenter_for(model).split(text, **_named(Options, values))
    document = _read_string(text, format or "text", settings)
    breaks = find_breaks(document, segmenter_for(model), options)
    if document.source is None:
        return _as_text(document, breaks, settings)
    mark = len(text) - len(document.source)  # A byte-order mark.
    return [
        Paragraph(piece.text, mark + piece.start, mark + piece.end, piece.score)
        for piece in source_pieces(document, breaks)
    ]


def split_text(
    text: str,
    *,
    model: Model = None,
    format: str = "text",
    to: str | None = None,
    **values: Unpack[Values],
) -> str:
    """Returns `text` with its new breaks, in its own format or as `to`."""
    options, settings = _sort(values)
    document = _read_string(text, format, settings)
    target = choose_format(document, format, to, None)
    breaks = find_breaks(document, segmenter_for(model), options)
    return write(document, breaks, format, target, settings).data.decode()


def split_file(
    path: str | PathLike[str],
    output: str | PathLike[str] | None = None,
    *,
    model: Model = None,
    format: str | None = None,
    to: str | None = None,
    in_place: bool = False,
    **values: Unpack[Values],
) -> Output:
    """Returns the file with its new breaks, and saves it given `output` or `in_place`."""
    options, settings = _sort(values)
    if in_place and output is not None:
        raise OptionError("give an output or in_place, not both")
    source = Path(path)
    with naming(source):
        target = (
            None
            if output is None
            else Guard([source], "write elsewhere, or pass in_place=True").check(Path(output))
        )
        own = format or format_of(source) or "text"
        document = read_document(read_file(source), own, settings)
        to = choose_format(document, own, to, target)
        if in_place:
            check_in_place(own, to)
            target = source
        breaks = find_breaks(document, segmenter_for(model), options)
        result = write(document, breaks, own, to, settings)
    if target:
        save(target, result.data)
    return result


def segmenter_for(model: Model) -> Segmenter:
    """The last few models that were named stay loaded."""
    if model is None or isinstance(model, str | PathLike):
        return _cached(None if model is None else fspath(model))
    return model


@lru_cache(maxsize=4)
def _cached(model: str | None) -> Segmenter:
    return Segmenter(model)


def _named(kind: type[Options | Settings], values: Values) -> dict[str, Any]:
    names = {field.name for field in fields(kind)}
    return {name: value for name, value in values.items() if name in names}


def _sort(values: Values) -> tuple[Options, Settings]:
    options, settings = _named(Options, values), _named(Settings, values)
    if unknown := values.keys() - options.keys() - settings.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Options(**options), Settings(**settings)


def _read_string(text: str, format: str, settings: Settings) -> Document:
    if not isinstance(text, str):
        raise InputError(f"expected a string, not {type(text).__name__}; for files, use split_file")
    if format in ARCHIVES:
        raise OptionError(f"{format} is not text; use split_file")
    try:
        data = text.encode()
    except UnicodeError as error:
        raise InputError(f"the text is not valid Unicode: {error}") from None
    return read_document(data, format, replace(settings, encoding="utf-8"))


def _as_text(document: Document, breaks: Breaks, settings: Settings) -> list[Paragraph]:
    paragraphs, start = [], 0
    for piece in text_paragraphs(document, breaks, settings):
        paragraphs.append(Paragraph(piece.text, start, start + len(piece.text), piece.score))
        start += len(piece.text) + len("\n\n")
    return paragraphs
