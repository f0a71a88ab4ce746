"""JSON Lines: one field's text is divided, and each line gains a list of its paragraphs."""

import json
import re
from dataclasses import dataclass
from typing import Any

from alinea.blocks import Block
from alinea.errors import InputError, OptionError
from alinea.formats.decoding import decode
from alinea.formats.document import Breaks, Document, Part, Role, Settings
from alinea.formats.markup import Edit, splice
from alinea.formats.pieces import visible_pieces
from alinea.layout import Shape, find_spans
from alinea.lines import unwrapped

ADDED = "paragraphs"
_LINE = re.compile(r"[^\r\n]+")
_BETWEEN_TOKENS = re.compile(r"[ \t]*[{:,][ \t]*")


@dataclass(frozen=True, slots=True)
class _Record:
    line: re.Match[str]
    divided_before: bool


def read(data: bytes, settings: Settings) -> Document:
    if settings.field == ADDED:
        raise OptionError(f'"{ADDED}" is the field that is written; name another with --field')
    decoded = decode(data, settings.encoding)
    records: list[_Record] = []
    parts: list[Part] = []
    for line in _LINE.finditer(decoded.text):
        if line[0].isspace():
            continue
        try:
            text, divided_before = _parse(line[0], settings.field)
        except InputError as error:
            number = len(re.findall(r"\r\n?|\n", decoded.text[: line.start()])) + 1
            raise InputError(f"line {number} {error}") from error
        for span in find_spans(text, reflow=settings.reflow):
            role = Role.VERSE if span.shape is Shape.VERSE else Role.PARAGRAPH
            parts.append(
                Part(Block(text[span.start : span.end], span.kind), role, record=len(records))
            )
        records.append(_Record(line, divided_before))

    def rewrite(breaks: Breaks) -> bytes:
        paragraphs: list[list[str]] = [[] for _ in records]
        for piece in visible_pieces(document, breaks):
            joins = (settings.unwrap or settings.reflow) and piece.part.role is Role.PARAGRAPH
            paragraphs[piece.part.record].append(unwrapped(piece.text) if joins else piece.text)
        return decoded.encode(splice(decoded.text, map(_edit, records, paragraphs)))

    document = Document(parts, rewrite)
    return document


def _parse(line: str, field: str) -> tuple[str, bool]:
    """A line's text, and whether it has been divided before."""
    try:
        record: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError("is not valid JSON; put one whole object on each line") from error
    if not isinstance(record, dict):
        raise InputError(f'is not an object; write it as {{"{field}": "…"}}')
    if field not in record or not isinstance(record[field], str | None):
        others = ", ".join([key for key, value in record.items() if isinstance(value, str)][:8])
        hint = f" ({others})" if others else ""
        raise InputError(f'has no text in "{field}"; name the right field with --field{hint}')
    text = record[field] or ""
    match record.get(ADDED):
        case None:
            return text, ADDED in record
        case list(old) if all(isinstance(paragraph, str) for paragraph in old):
            if "".join("".join(old).split()) == "".join(text.split()):
                return text, True
    raise InputError(
        f'already has "{ADDED}", which is not a division of its text; rename that field'
    )


def _edit(record: _Record, paragraphs: list[str]) -> Edit:
    """Only the added field is spelt anew, so that the others' numbers and escapes are kept."""
    line = record.line[0]
    value = json.dumps(paragraphs, ensure_ascii=False)
    # What the line escapes may not be in the file's encoding.
    if not all(map(str.isascii, set(value) - set(line))):
        value = json.dumps(paragraphs)
    if record.divided_before:
        start, end = _old_value(line)
    else:
        start = end = len(line.rstrip()[:-1].rstrip())
        value = f', "{ADDED}": {value}'
    return Edit(record.line.start() + start, record.line.start() + end, value)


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
