"""Turns slices into output. It touches no file but the model's, so it can run on any machine."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from typing import Any, NamedTuple

from alinea.batch.plan import JSON_LINES, PARQUET, Source
from alinea.batch.slices import Item, Slice
from alinea.blocks import Block, Break
from alinea.errors import AlineaError, InputError
from alinea.formats import json_lines
from alinea.formats.document import Breaks, Document, Settings
from alinea.formats.limits import MAX_TEXT_BYTES, check_size
from alinea.formats.pipeline import Divider, write
from alinea.formats.reading import read_document
from alinea.options import Options


@dataclass(frozen=True)
class Job:
    """All that decides what the output holds."""

    model: str | None
    options: Options
    settings: Settings


@dataclass(slots=True)
class Result:
    source: Source
    index: int
    last: bool
    fault: str | None
    position: int
    data: bytearray = field(default_factory=bytearray)
    """A document, some JSON Lines or, for Parquet, a line of JSON for each row's paragraphs."""
    records: int = 0
    added: int = 0
    rejects: list[dict[str, Any]] = field(default_factory=list)


class _Parsed(NamedTuple):
    texts: Sequence[Sequence[Block]]
    render: Callable[[Breaks], bytes]


def divide_slices(slices: Iterable[Slice], divider: Divider, job: Job) -> Iterator[Result]:
    """In order. The model reads ahead across records and files, which keeps its threads busy."""
    ahead, behind = tee(
        (piece, [_parse(piece.source, item, job.settings) for item in piece.items])
        for piece in slices
    )
    # An empty text closes each slice, or a long run of rejects would be read ahead whole.
    texts = (text for _, parsed in ahead for text in (*_texts(parsed), ()))
    found = divider.divide_many(texts, job.options)
    for piece, parsed in behind:
        result = _render(piece, parsed, found)
        next(found)
        yield result


def _texts(parsed: Iterable[_Parsed | Exception]) -> Iterator[Sequence[Block]]:
    return (text for each in parsed if isinstance(each, _Parsed) for text in each.texts)


def _render(
    piece: Slice, parsed: Sequence[_Parsed | Exception], found: Iterator[list[list[Break]]]
) -> Result:
    position = piece.source.size if piece.last else piece.items[-1].position
    result = Result(piece.source, piece.index, piece.last, piece.fault, position)
    for item, each in zip(piece.items, parsed, strict=True):
        if isinstance(each, Exception):
            _reject(result, item, each)
            continue
        breaks = list(chain.from_iterable(islice(found, len(each.texts))))
        try:
            result.data += each.render(breaks)
        except Exception as error:
            _reject(result, item, error)
        else:
            result.records += 1
            result.added += sum(map(len, breaks))
    return result


def _reject(result: Result, item: Item, error: Exception) -> None:
    reason = str(error) if isinstance(error, AlineaError) else f"Alinea failed on it: {error!r}"
    if result.source.format == JSON_LINES:
        record = item.content if item.size <= MAX_TEXT_BYTES else None
        result.rejects.append({"line": item.number, "reason": reason, "record": record})
    elif result.source.format == PARQUET:
        result.rejects.append({"row": item.number, "reason": reason})
        result.data += b"null\n"
    else:
        result.fault = reason


def _parse(source: Source, item: Item, settings: Settings) -> _Parsed | Exception:
    try:
        if source.format == JSON_LINES:
            return _line(item, settings)
        if source.format == PARQUET:
            return _row(item, settings)
        return _document(item.content, str(source.format), str(source.to), settings)
    except Exception as error:  # One odd record in millions must not stop the job for good.
        return error


def _document(data: bytes, own: str, to: str, settings: Settings) -> _Parsed:
    document = read_document(data, own, settings)
    return _Parsed(
        document.records(), lambda breaks: write(document, breaks, own, to, settings).data
    )


def _line(item: Item, settings: Settings) -> _Parsed:
    check_size(item.size, MAX_TEXT_BYTES, "the line")
    line = item.content
    try:
        line.encode()
    except UnicodeError:
        raise InputError("is not UTF-8; name the file's encoding with --encoding") from None
    record = json_lines.parse(line, settings.field)
    return _record(record, settings, lambda new: json_lines.with_paragraphs(line, record, new))


def _row(item: Item, settings: Settings) -> _Parsed:
    check_size(item.size, MAX_TEXT_BYTES, "the text")
    try:
        text = (item.content[settings.field] or b"").decode()
    except UnicodeError:
        raise InputError("is not UTF-8, as text in Parquet must be") from None
    record = json_lines.record_of(item.content | {settings.field: text}, settings.field)
    return _record(record, settings, json.dumps)


def _record(
    record: json_lines.Record, settings: Settings, spell: Callable[[list[str]], str]
) -> _Parsed:
    parts = json_lines.parts_of(record, settings)
    return _Parsed(
        Document(parts).records(),
        lambda breaks: f"{spell(json_lines.paragraphs_of(parts, breaks, settings))}\n".encode(),
    )
