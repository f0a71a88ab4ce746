"""Text, Markdown, HTML and JSON from any input."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape

from alinea.formats.document import Breaks, Document, Role, Settings
from alinea.formats.pieces import Piece, source_pieces, visible_pieces
from alinea.lines import LINE_END, unwrapped
from alinea.scripts import joiner

_INLINE_MARKUP = re.compile(
    r"[\\`*<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\](?=[(\[:])|\$(?=[^$]*\$)|(?<=\$)\$|(?<=\{)[{%]"
)
_BLOCK_MARKUP = re.compile(r"^(?:[0-9]{1,9}(?=[.)](?:\s|$))|(?=[-+=#>|:]))")
_NUMBER = re.compile(r"([0-9]{1,9})[.)]")


def shown_pieces(document: Document, breaks: Breaks) -> Iterator[Piece]:
    """The pieces as another format shows them: with no wraps, and no bullets of their own."""
    for piece in (source_pieces if document.annotated else visible_pieces)(document, breaks):
        text = piece.text[piece.part.marker :].lstrip() if piece.first else piece.text
        keeps_lines = piece.part.role in (Role.VERSE, Role.VERBATIM)
        yield replace(piece, text=LINE_END.sub("\n", text) if keeps_lines else unwrapped(text))


def text_paragraphs(document: Document, breaks: Breaks, settings: Settings) -> Iterator[Piece]:
    for piece in shown_pieces(document, breaks):
        lead = _lead(piece, settings, lambda name: name + (": " if joiner(name, "") else "："))
        if piece.part.role is Role.ITEM and piece.first:
            lead = f"{'  ' * (piece.part.level - 1)}{piece.part.label or '-'} {lead}"
        yield replace(piece, text=lead + piece.text)


def write_text(document: Document, breaks: Breaks, settings: Settings) -> str:
    return "\n".join(piece.text + "\n" for piece in text_paragraphs(document, breaks, settings))


def write_markdown(document: Document, breaks: Breaks, settings: Settings) -> str:
    paragraphs = []
    indents: list[int] = []
    quoting = False
    for piece in shown_pieces(document, breaks):
        part = piece.part
        lead = _lead(piece, settings, lambda name: f"**{_as_markdown(name)}:** ")
        text = lead + _as_markdown(piece.text)
        if part.role is not Role.ITEM:
            indents = []
        if part.role is Role.HEADING:
            text = "#" * min(part.level, 6) + " " + re.sub(r" (#+)$", r" \\\1", text)
        elif part.role is Role.ITEM:
            text = _markdown_item(piece, text, indents)
        elif part.role is Role.VERBATIM:
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", piece.text)), default=0))
            text = f"{fence}\n{piece.text}\n{fence}"
        elif part.role is Role.VERSE:
            lines = (_as_markdown(line.strip()) for line in piece.text.split("\n"))
            text = "\\\n".join(filter(None, lines))
        elif part.role is Role.QUOTE:
            text = "> " + text
        between = ">\n" if quoting and part.role is Role.QUOTE else "\n"
        paragraphs.append(f"{between}{text}\n")
        quoting = part.role is Role.QUOTE
    return "".join(paragraphs)[1:]


def _markdown_item(piece: Piece, text: str, indents: list[int]) -> str:
    """`indents` holds the width of each open item's marker."""
    if not piece.first:
        return " " * sum(indents) + text
    del indents[piece.part.level - 1 :]
    label = piece.part.label
    marker = label if _NUMBER.fullmatch(label) else "-"
    if label and label != marker:
        text = f"{_as_markdown(label)} {text}"
    indents.append(len(marker) + 1)
    return f"{' ' * sum(indents[:-1])}{marker} {text}"


def _as_markdown(text: str) -> str:
    text = _INLINE_MARKUP.sub(lambda match: "\\" + match.group(), text)
    return _BLOCK_MARKUP.sub(lambda match: match.group() + "\\", text)


def write_html(document: Document, breaks: Breaks, settings: Settings) -> str:
    headings = (part.block.text for part in document.parts if part.role is Role.HEADING)
    title = escape(document.title or next(headings, "Untitled"))
    lines = ["<!DOCTYPE html>", '<meta charset="utf-8">', f"<title>{title}</title>"]
    lists: list[str] = []
    for piece in shown_pieces(document, breaks):
        role = piece.part.role
        lead = _lead(piece, settings, lambda name: f"<b>{escape(name)}:</b> ")
        text = lead + escape(piece.text, quote=False)
        if role is not Role.ITEM:
            lines += _close_lists(lists, 0)
        elif piece.first:
            lines += _open_item(piece, lists)
            if piece.part.label and not _NUMBER.fullmatch(piece.part.label):
                text = f"{escape(piece.part.label)} {text}"
        tag = {Role.HEADING: f"h{min(piece.part.level, 6)}", Role.VERBATIM: "pre"}.get(role, "p")
        text = text.replace("\n", "<br>\n") if role is Role.VERSE else text
        element = f"<{tag}>{text}</{tag}>"
        lines.append(f"<blockquote>{element}</blockquote>" if role is Role.QUOTE else element)
    return "\n".join([*lines, *_close_lists(lists, 0), ""])


def _open_item(piece: Piece, lists: list[str]) -> Iterator[str]:
    number = _NUMBER.fullmatch(piece.part.label)
    tag, level = "ol" if number else "ul", piece.part.level
    yield from _close_lists(lists, level if lists[level - 1 : level] == [tag] else level - 1)
    if len(lists) == level:
        yield "</li>"
    else:
        lists.append(tag)
        yield f"<{tag}>"
    yield f'<li value="{number[1]}">' if number else "<li>"


def _close_lists(lists: list[str], keep: int) -> Iterator[str]:
    while len(lists) > keep:
        yield f"</li></{lists.pop()}>"


def write_json(document: Document, breaks: Breaks, settings: Settings) -> str:
    sliced = document.source is not None
    several = any(part.record for part in document.parts)
    entries = []
    for piece in (source_pieces if sliced else visible_pieces)(document, breaks):
        joins = (settings.unwrap or settings.reflow) and piece.part.role is Role.PARAGRAPH
        entry: dict[str, object] = {"text": unwrapped(piece.text) if joins else piece.text}
        if sliced:
            entry |= {"start": piece.start, "end": piece.end}
        elif times := piece.times:
            entry |= {"start": times[0], "end": times[1], "speaker": piece.part.speaker}
        else:
            entry["role"] = piece.part.role.value
        if several:
            entry["record"] = piece.part.record
        entries.append(json.dumps(entry | {"score": piece.score}, ensure_ascii=False))
    return '{"paragraphs": [' + ",".join(f"\n  {entry}" for entry in entries) + "\n]}\n"


def clock(time: float) -> str:
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _lead(piece: Piece, settings: Settings, name: Callable[[str], str]) -> str:
    """A transcript's time and speaker."""
    lead = ""
    if settings.timestamps and (times := piece.times):
        lead = f"[{clock(times[0])}] "
    return lead + name(piece.part.speaker) if piece.first and piece.part.speaker else lead


WRITERS: dict[str, tuple[Callable[[Document, Breaks, Settings], str], str]] = {
    "text": (write_text, ".txt"),
    "markdown": (write_markdown, ".md"),
    "html": (write_html, ".html"),
    "json": (write_json, ".json"),
}
"""name: (its writer, its extension)"""
