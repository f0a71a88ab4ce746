"""JSON Lines: one field's text is divided, and each line gains a list of its paragraphs."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from alinea.blocks import Block
from alinea.errors import InputError, OptionError
from alinea.formats.decoding import decode
from alinea.formats.document import Breaks, Document, Part, Role, Settings
from alinea.formats.markup import Edit, splice
from alinea.formats.pieces import visible_pieces
from alinea.formats.places import LineIndex, Place
from alinea.layout import Shape, find_spans
from alinea.lines import unwrapped
from alinea.seams import adjoining

ADDED = "paragraphs"
_LINE = re.compile(r"[^\r\n]+")
_BETWEEN_TOKENS = re.compile(r"[ \t]*[{:,][ \t]*")


@dataclass(frozen=True, slots=True)
class Record:
    text: str
    divided_before: bool


def read(data: bytes, settings: Settings) -> Document:
    check_field(settings.field)
    decoded = decode(data, settings.encoding)
    lines = [line for line in _LINE.finditer(decoded.text) if not line[0].isspace()]
    places = LineIndex(decoded.text)
    records: list[Record] = []
    for line in lines:
        try:
            records.append(parse(line[0], settings.field))
        except InputError as error:
            raise InputError(f"line {places.place(line.start()).line} {error}") from error
    each = [parts_of(record, settings, number) for number, record in enumerate(records)]

    def rewrite(breaks: Breaks) -> bytes:
        rest, edits = iter(breaks), []
        for line, record, parts in zip(lines, records, each, strict=True):
            paragraphs = paragraphs_of(parts, list(islice(rest, len(parts))), settings)
            edits.append(Edit(*line.span(), with_paragraphs(line[0], record, paragraphs)))
        return decoded.encode(splice(decoded.text, edits))

    def locate(index: int, offset: int) -> Place:
        """The line of the part's record."""
        return places.place(lines[document.parts[index].record].start())

    document = Document([part for parts in each for part in parts], rewrite, locate=locate)
    return document


def check_field(field: str) -> None:
    if field == ADDED:
        raise OptionError(f'"{ADDED}" is the field that is written; name another with --field')


def parts_of(record: Record, settings: Settings, number: int = 0) -> list[Part]:
    spans = find_spans(record.text, reflow=settings.reflow)
    return [
        Part(
            Block(record.text[span.start : span.end], span.kind),
            Role.VERSE if span.shape is Shape.VERSE else Role.PARAGRAPH,
            record=number,
            adjoins=adjoins,
        )
        for span, adjoins in zip(spans, adjoining(record.text, spans), strict=True)
    ]


def paragraphs_of(parts: Sequence[Part], breaks: Breaks, settings: Settings) -> list[str]:
    joins = settings.unwrap or settings.reflow
    return [
        unwrapped(piece.text) if joins and piece.part.role is Role.PARAGRAPH else piece.text
        for piece in visible_pieces(Document(parts), breaks)
    ]


def parse(line: str, field: str) -> Record:
    try:
        record: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError("is not valid JSON; put one whole object on each line") from error
    if not isinstance(record, dict):
        raise InputError(f'is not an object; write it as {{"{field}": "…"}}')
    return record_of(record, field)


def record_of(record: dict[str, Any], field: str) -> Record:
    if field not in record or not isinstance(record[field], str | None):
        raise no_text(field, [key for key, value in record.items() if isinstance(value, str)])
    text = record[field] or ""
    match record.get(ADDED):
        case None:
            return Record(text, ADDED in record)
        case list(old) if all(isinstance(paragraph, str) for paragraph in old):
            if "".join("".join(old).split()) == "".join(text.split()):
                return Record(text, True)
    raise InputError(
        f'already has "{ADDED}", which is not a division of its text; rename that field'
    )


def no_text(field: str, others: Sequence[str]) -> InputError:
    hint = f" ({', '.join(others[:8])})" if others else ""
    return InputError(f'has no text in "{field}"; name the right field with --field{hint}')


def with_paragraphs(line: str, record: Record, paragraphs: list[str]) -> str:
    """Only the added field is spelt anew, so that the others' numbers and escapes are kept."""
    value = json.dumps(paragraphs, ensure_ascii=False)
    # What the line escapes may not be in the file's encoding.
    if not all(map(str.isascii, set(value) - set(line))):
        value = json.dumps(paragraphs)
    if record.divided_before:
        start, end = _old_value(line)
    else:
        start = end = len(line.rstrip()[:-1].rstrip())
        value = f', "{ADDED}": {value}'
    return line[:start] + value + line[end:]


def _old_value(line: str) -> tuple[int, int]:
    """Where the value of the added field lies in a line that is known to be a valid object."""
    decoder = json.JSONDecoder()
    tokens: list[tuple[Any, int, int]] = []
    end = 0
    while between := _BETWEEN_TOKENS.match(line, end):
        token, end = decoder.raw_decode(line, between.end())
        tokens.append((token, between.end(), end))
    spans = {key: span for (key, _, _), (_, *span) in zip(tokens[::2], tokens[1::2], strict=True)}
    start, end = spans[ADDED]
    return start, end
