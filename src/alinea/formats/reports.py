"""Reviews as a linter's lines, as JSON, as a diff and as a web page."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import diff_bytes, unified_diff
from html import escape
from io import BytesIO

from alinea.formats.document import Breaks, Settings
from alinea.formats.findings import Review
from alinea.formats.markup import Edit
from alinea.formats.writers import clock, text_paragraphs
from alinea.review import Change, quote
from alinea.scripts import join, joiner

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_QUOTE_MARGIN = re.compile(r"[\s>]*")
_PAGE_CONTEXT = 360
"""Characters on either side."""
_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Paragraph review</title>
<style>
:root { color-scheme: light dark; --split: #b4441e; --join: #1f6a8a; --faint: #6f6a62; }
body { max-width: 42rem; margin: 3rem auto; padding: 0 1.2rem; overflow-wrap: anywhere;
  font: 1.1rem/1.6 Charter, Georgia, serif; background: #fbf8f2; color: #26221c; }
@media (prefers-color-scheme: dark) {
  :root { --split: #f09a78; --join: #7cc4e3; --faint: #a39d92; }
  body { background: #1c1a17; color: #e6e1d7; }
}
h1, h2 { font-weight: normal; line-height: 1.2; }
h2 { margin: 3rem 0 0; }
h2 + p, header { margin: 0.3rem 0; font: 0.85rem system-ui, sans-serif; color: var(--faint); }
article { margin: 2rem 0; padding-left: 1rem; border-left: 3px solid var(--action); }
article p { margin: 0.6rem 0; }
.split { --action: var(--split); }
.join { --action: var(--join); }
b { color: var(--action); }
</style>
<h1>Paragraph review</h1>
"""


def tally(count: int) -> str:
    return f"{count or 'no'} suggestion{'s' * (count != 1)}"


def as_lines(reviews: Iterable[Review]) -> Iterator[bytes]:
    for review in reviews:
        blocks = review.blocks()
        for change in review.changes:
            before, after = quote(blocks, change)
            line = f"{_where(review, change)}: {_advice(review, change)}: {before} ¶ {after}"
            # A document must not be able to steer the terminal.
            yield _encode(_CONTROL.sub("\ufffd", line) + "\n")


def as_json(reviews: Iterable[Review]) -> Iterator[bytes]:
    entries = []
    for review in reviews:
        blocks = review.blocks()
        for change in review.changes:
            before, after = quote(blocks, change)
            entry = {
                "file": review.name,
                **review.place(change)._asdict(),
                "time": review.time(change),
                "action": change.action,
                "confidence": round(change.confidence, 3),
                "before": before,
                "after": after,
            }
            known = {key: value for key, value in entry.items() if value is not None}
            entries.append("\n  " + json.dumps(known, ensure_ascii=False))
    yield _encode('{"suggestions": [' + ",".join(entries) + "\n]}\n")


def as_diff(reviews: Iterable[Review]) -> Iterator[bytes]:
    """A patch for plain text and Markdown, and for other formats a diff of their text."""
    for review in (review for review in reviews if review.changes):
        document = review.document
        if document.amend and b"\0" not in review.data:  # `patch` cannot read UTF-16.
            old, new = review.data, document.amend(review.splits(), list(join_edits(review)))
        else:
            old = revised_text(review, [[] for _ in document.parts], [])
            new = revised_text(review, review.splits(), review.joins())
        name = os.path.relpath(review.name)  # A patch names its files from where it is applied.
        names = (os.fsencode(f"{side}/{name}\t") for side in "ab")
        lines = (BytesIO(data).readlines() for data in (old, new))
        for line in diff_bytes(unified_diff, next(lines), next(lines), next(names), next(names)):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def as_page(reviews: Iterable[Review]) -> Iterator[bytes]:
    yield _PAGE.encode()
    for review in reviews:
        blocks = review.blocks()
        yield _encode(f"<h2>{escape(review.name)}</h2>\n<p>{tally(len(review.changes))}</p>\n")
        for change in review.changes:
            before, after = map(escape, quote(blocks, change, _PAGE_CONTEXT))
            seam = " <b>¶</b> " if change.action == "split" else " <b>⤸</b></p>\n<p>"
            yield _encode(
                f'<article class="{change.action}">\n<header><b>{_advice(review, change)}</b>'
                f" {escape(_where(review, change))}</header>\n<p>{before}{seam}{after}</p>\n"
                "</article>\n"
            )


REPORTS: dict[str, Callable[[Iterable[Review]], Iterator[bytes]]] = {
    "text": as_lines,
    "json": as_json,
    "diff": as_diff,
    "html": as_page,
}


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _where(review: Review, change: Change) -> str:
    line, column, member = review.place(change)
    return f"{review.name}{f'/{member}' if member else ''}:{line}:{column}"


def _advice(review: Review, change: Change) -> str:
    time = review.time(change)
    when = "" if time is None else f" at {clock(time)}"
    # Nothing about a paragraph is certain.
    return f"{change.action}{when} ({min(change.confidence, 0.99):.0%})"


def join_edits(review: Review) -> Iterator[Edit]:
    source, parts = review.document.source or "", review.document.parts
    for index in review.joins():
        first, last = parts[index - 1].source_range
        end = first + len(source[first:last].rstrip())
        margin = _QUOTE_MARGIN.match(source, end)
        space = joiner(parts[index - 1].block.text, parts[index].block.text)
        yield Edit(end, margin.end() if margin else end, space)


def revised_text(review: Review, splits: Breaks, joins: Sequence[int]) -> bytes:
    joined = {id(review.document.parts[index]) for index in joins}
    paragraphs: list[str] = []
    for piece in text_paragraphs(review.document, splits, Settings()):
        runs_on = piece.first and id(piece.part) in joined
        paragraphs.append(join([paragraphs.pop(), piece.text]) if runs_on else piece.text)
    return _encode("\n\n".join(paragraphs) + "\n")
