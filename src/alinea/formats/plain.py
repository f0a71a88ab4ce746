"""Plain text, with the conventions of Project Gutenberg and Aozora Bunko where it shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from alinea.blocks import Block, Break, Kind
from alinea.formats import aozora, gutenberg
from alinea.formats.decoding import decode
from alinea.formats.document import Breaks, Document, Part, Role, Settings, locate_in
from alinea.formats.markup import Edit, splice
from alinea.formats.spelling import Spelling, find_spelling, hanging_indent_of, indent_of
from alinea.layout import Shape, Span, find_spans, run_together
from alinea.lines import LINE_END, MARKER, find_wraps, is_closed
from alinea.seams import adjoining


def read(data: bytes, settings: Settings) -> Document:
    decoded = decode(data, settings.encoding)
    text = decoded.text
    annotated = aozora.is_aozora(text)
    start, end = (aozora if annotated else gutenberg).find_body(text)
    found = (aozora.find_lines if annotated else find_spans)(text[start:end])
    found = [replace(span, start=start + span.start, end=start + span.end) for span in found]
    spans = run_together(found) if settings.reflow else found
    header, licence = _kept(text, 0, start), _kept(text, end, len(text))
    body = [
        _part(text, span, following, annotated, adjoins)
        for span, following, adjoins in zip_longest(spans, spans[1:], adjoining(text, spans))
    ]

    def rewrite(breaks: Breaks, further: Sequence[Edit] = ()) -> bytes:
        unwrap = settings.unwrap or settings.reflow
        wrapped = any(
            LINE_END.search(text, span.start, span.end)
            for span in found
            if span.shape is Shape.PROSE
        )
        spelling = find_spelling(
            text, found, line_ends_wrap=settings.reflow or (wrapped and not unwrap)
        )
        edits = list(further)
        for span, part, new in zip(spans, body, breaks[len(header) :], strict=False):
            edits += _edits(text, span, part.in_source(new), spelling, unwrap, annotated)
        return decoded.encode(splice(text, edits))

    parts = [*header, *body, *licence]
    locate = locate_in(text, parts)
    return Document(parts, rewrite, source=text, annotated=annotated, locate=locate, amend=rewrite)


def _kept(text: str, start: int, end: int) -> list[Part]:
    """A header or a licence, if there is one."""
    kept = text[start:end]
    offset = end - len(kept.lstrip())
    return [Part(Block(kept.strip(), Kind.FIXED), Role.VERBATIM, offset=offset)] * (offset < end)


def _part(text: str, span: Span, following: Span | None, annotated: bool, adjoins: bool) -> Part:
    part = Part(Block(text[span.start : span.end], span.kind), offset=span.start, adjoins=adjoins)
    # Among other short lines, as in a table of contents, a short line heads nothing.
    heads = following is not None and following.shape is not Shape.HEADING
    if span.shape is Shape.HEADING and heads and any(map(str.isalnum, part.block.text)):
        part = replace(part, role=Role.HEADING, level=2)
    elif span.shape is Shape.VERSE:
        part = replace(part, role=Role.VERSE)
    elif span.shape is Shape.ITEM and (marker := MARKER.match(part.block.text)):
        label = marker.group().strip() if any(map(str.isalnum, marker.group())) else ""
        part = replace(part, role=Role.ITEM, label=label, marker=marker.end())
    if annotated:
        excerpt = aozora.read_excerpt(text, span.start, span.end)
        # A note at the head of a line sets it apart, as an indent or a new page.
        adjoins &= not text.startswith("［＃", span.start)
        part = replace(part, block=excerpt.block(span.kind), excerpt=excerpt, adjoins=adjoins)
    return part


def _edits(
    text: str,
    span: Span,
    breaks: Sequence[Break],
    spelling: Spelling,
    unwrap: bool,
    annotated: bool,
) -> Iterator[Edit]:
    hanging = hanging_indent_of(text, span)
    own_indent = hanging or indent_of(text, span)
    for found in breaks:
        pages = "\f" * text.count("\f", found.end, found.start)
        # A line end in mid-sentence would be read back as a wrap. Aozora Bunko has no wraps.
        cut = not (annotated or is_closed(text[max(found.end - 8, 0) : found.end]))
        spelt = spelling.spell(text[found.start], own_indent, blank=cut or bool(hanging))
        yield Edit(found.end, found.start, pages + spelt)
    if unwrap and span.shape is not Shape.VERSE:
        broken = {found.start for found in breaks}
        for start, end, space in find_wraps(text, span.start, span.end):
            if end not in broken:
                yield Edit(start, end, space)
