"""HTML or XHTML to a `markup` tree, with the end tags that browsers take as read."""

import re
from collections.abc import Container, Iterator
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from alinea.formats.limits import MAX_HTML_NESTING, check_nesting
from alinea.formats.markup import Node


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = tags("h1 h2 h3 h4 h5 h6")
PREFORMATTED = tags("pre listing plaintext xmp")
BLOCKS = (HEADINGS | PREFORMATTED) | tags(
    "address article aside blockquote body caption center dd details dialog dir div dl dt"
    " fieldset figcaption figure footer form head header hgroup hr html legend li main menu nav"
    " ol p search section summary table tbody td tfoot th thead tr ul"
)
VOID = tags("area base br col embed frame hr img input link meta param source track wbr")
RAW_TEXT = tags("iframe noembed noframes script style textarea title xmp")
EMBEDDED = (RAW_TEXT - PREFORMATTED) | tags(
    "annotation annotation-xml audio canvas datalist object rp select svg template video"
)
"""What these hold is no part of the text around them."""
STRAY = "#stray"
"""An end tag that closes nothing where it stands."""

_SCOPES = (EMBEDDED - {"rp"}) | tags("button caption table td th")
_TABLE_PARTS = tags("caption table tbody td tfoot th thead tr")
_ALL_BLOCKS = BLOCKS | _SCOPES
# The start of one of these tags ends the outermost open one of those, looking no further than...
_IMPLIED_ENDS = {
    tag: (ended, scope)
    for starts, ended, scope in [
        ("li", tags("li"), _SCOPES | tags("ol ul menu dir")),
        ("dd dt", tags("dd dt"), _SCOPES | tags("dl")),
        ("td th", tags("td th caption"), tags("table")),
        ("tr", tags("tr td th caption"), tags("table")),
        ("tbody tfoot thead", _TABLE_PARTS - {"table"}, tags("table")),
        ("h1 h2 h3 h4 h5 h6", HEADINGS, _ALL_BLOCKS - HEADINGS),
        ("rb rp rt", tags("rb rp rt"), _ALL_BLOCKS - {"rp"} | tags("ruby")),
        ("a", tags("a"), _ALL_BLOCKS),
        ("body", tags("head"), tags("html")),
    ]
    for tag in starts.split()
}
_NOT_LITERAL = re.compile(
    r"(&(?:#\d{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{0,31}|[\w.:-]++(?=;));?)"
    r"|[ \t\r\n\f]{2,}|[\t\r\n\f]"
)
_INTERNAL_SUBSET = re.compile(r"(?s)(?:(?!<!DOCTYPE).){0,1000}<!DOCTYPE[^>\[]*\[(.*?)\]\s*>")


def parse_html(source: str) -> Node:
    """Each run of white space in the text becomes one space. Entities of a DTD stay as written."""
    tokens = _Tokenizer(source).tokens
    builder = _Builder(source, sloppy=not _is_balanced(tokens))
    for token, following in pairwise(tokens):
        builder.add(token, following.start)
    builder.close(1, tokens[-1].start)
    return builder.stack[0]


def is_closed(element: Node) -> bool:
    """Whether an element ends by a tag of its own, or needs none."""
    return element.inner_end < element.end or element.inner_start == element.end


_Attributes = list[tuple[str, str | None]]


class _Token(NamedTuple):
    kind: str
    start: int
    tag: str = ""
    attributes: _Attributes | None = None


class _Tokenizer(HTMLParser):
    """The last token marks the end. A tag or comment that is cut off lies beyond it."""

    CDATA_CONTENT_ELEMENTS = tuple(RAW_TEXT)  # type: ignore[misc]

    def __init__(self, source: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self.lines = [0, 0, *(match.end() for match in re.finditer("\n", source))]
        # Only places and names are wanted, so what the parser stumbles on is blanked out.
        blanked = re.sub(r"<!\[(?!CDATA\[)", "<! ", source).replace("&", "?")
        if subset := _INTERNAL_SUBSET.match(blanked):
            blanked = blanked[: subset.start(1)] + subset[1].replace(">", " ")
            blanked += subset.string[subset.end(1) :]
        self.feed(blanked)
        self._note("other")

    def _note(self, kind: str, tag: str = "", attributes: _Attributes | None = None) -> None:
        line, column = self.getpos()
        self.tokens.append(_Token(kind, self.lines[line] + column, tag, attributes))

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        self._note("empty" if tag in VOID else "start", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: _Attributes) -> None:
        self._note("empty", tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        if not (tag in VOID and self.tokens and self.tokens[-1].tag == tag):  # <br></br>
            self._note("end", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    def handle_decl(self, decl: str) -> None:
        self._note("other")

    handle_pi = unknown_decl = handle_comment


def _is_balanced(tokens: list[_Token]) -> bool:
    """Such a page may be XHTML, which no guess at missing end tags must leave ill-formed."""
    opened = []
    for token in tokens:
        if token.kind == "start":
            opened.append(token.tag)
        elif token.kind == "end" and not (opened and opened.pop() == token.tag):
            return False
    return not opened


class _Builder:
    def __init__(self, source: str, *, sloppy: bool) -> None:
        self.source, self.sloppy = source, sloppy
        self.stack = [Node("#document", 0, len(source))]

    def add(self, token: _Token, end: int) -> None:
        parent, start = self.stack[-1], token.start
        if token.kind == "text":
            for node in self._texts(start, end):
                parent.append(node)
        elif token.kind == "end":
            self._end(token.tag, start, end)
        elif token.kind != "other":
            self._start(token, end)
        elif self.source.startswith("<![CDATA[", start):
            parent.append(Node("", start, end, text=self.source[start + 9 : end - 3]))
        else:
            self._leaf("#comment", start, end)

    def close(self, level: int, position: int) -> None:
        """Ends the open elements from this level up, where the source leaves their tags out."""
        for element in self.stack[level:]:
            element.inner_end = element.end = position
        del self.stack[level:]

    def _leaf(self, tag: str, start: int, end: int) -> Node:
        return self.stack[-1].append(Node(tag, start, end, inner_start=end, inner_end=end))

    def _texts(self, start: int, end: int) -> Iterator[Node]:
        for match in _NOT_LITERAL.finditer(self.source, start, end):
            if start < match.start():
                yield self._literal(start, match.start())
            yield Node("", *match.span(), text=unescape(match[1]) if match[1] else " ")
            start = match.end()
        if start < end:
            yield self._literal(start, end)

    def _literal(self, start: int, end: int) -> Node:
        return Node("", start, end, text=self.source[start:end], literal=True)

    def _levels(self, wanted: Container[str], scope: Container[str]) -> Iterator[int]:
        for level in range(len(self.stack) - 1, 0, -1):
            if self.stack[level].tag in wanted:
                yield level
            elif self.stack[level].tag in scope:
                return

    def _start(self, token: _Token, end: int) -> None:
        if self.sloppy and token.tag in _IMPLIED_ENDS:
            levels = self._levels(*_IMPLIED_ENDS[token.tag])
            self.close(min(levels, default=len(self.stack)), token.start)
        if self.sloppy and token.tag in BLOCKS:
            self.close(next(self._levels({"p"}, _ALL_BLOCKS), len(self.stack)), token.start)
        element = self._leaf(token.tag, token.start, end)
        element.attributes = {name: value or "" for name, value in token.attributes or ()}
        check_nesting(element.depth, MAX_HTML_NESTING)
        if token.kind == "start":
            self.stack.append(element)

    def _end(self, tag: str, start: int, end: int) -> None:
        scope = tags("table" if tag in _TABLE_PARTS else "caption table td th template")
        level = next(self._levels(HEADINGS if tag in HEADINGS else {tag}, scope), None)
        if level is None:
            # Browsers read these two as <br> and <p></p>.
            self._leaf(tag if tag in ("br", "p") else STRAY, start, end)
            return
        element = self.stack[level]
        if tag not in _ALL_BLOCKS and any(inner.tag in BLOCKS for inner in self.stack[level:]):
            # In <b><p>one</b> two</p>, the paragraph goes on.
            self._leaf(STRAY, start, end)
            element.inner_end = element.end = start
            del self.stack[level]
        else:
            self.close(level, start)
            element.end = end
