"""The lines of plain text, and what each one looks like by itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from alinea.scripts import join, joiner

_LINE_ENDS = "\n\r\x85\u2028\u2029"
LINE_END = re.compile(f"\r\n|[{_LINE_ENDS}]")
HEADING_WORDS = 12
HEADING_COLUMNS = 80

_WIDE = re.compile(r"[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]")
_CLOSERS = "\"'”’»«›“)]」』）】》〉_*"
_STOPS = tuple(".!?…:。！？．：")
_PAUSES = tuple(",;-–—―、，；")
_INNER_STOP = re.compile(r"[^\W\dA-Z]{3}[.!?][\"'”’]? +\S|[。！？].")
_LOOSE_END = re.compile(r"\s(?:an?|the|and|or|but|of|to|in|at|by|with|from|that|as|was|his|her)$")
_BULLETS = "•●○◦▪■□‣⁃\uf0b7"
MARKER = re.compile(
    rf"[{_BULLETS}・]\s*|[-*+]\s+|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})\)\s+"
    r"|\d{1,3}[.．](?:\s+|(?=[^\W\d]))|[a-z]\.\s+(?=[A-Z])"
)
_FIRST_WORD = re.compile(rf"{_WIDE.pattern}|\S+")
_WRAP = re.compile(rf"(?<!\s)[^\S{_LINE_ENDS}]*+[{_LINE_ENDS}]\s*")


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank, trimmed."""

    text: str
    start: int
    indent: int
    width: int
    """In columns, indent included."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def closed(self) -> bool:
        return is_closed(self.text)

    @property
    def pauses(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(_PAUSES)

    @property
    def has_stop(self) -> bool:
        """Whether a sentence ends inside it."""
        return bool(_INNER_STOP.search(self.text))

    @property
    def like_start(self) -> bool:
        """Whether it starts with a capital or with speech."""
        return self.text[0].isupper() or self.text[0] in "\"'“‘«„「『—"

    @property
    def title_case(self) -> bool:
        words = self.text.split()
        capitals = sum(word[0].isupper() for word in words)
        small = words[-1].islower() or any(word.islower() and len(word) > 3 for word in words)
        spaced = not _WIDE.search(self.text)
        return spaced and len(words) <= 8 and capitals >= len(words) / 2 and not small

    @property
    def marker(self) -> str:
        """The bullet or number that it starts with, and the space after that."""
        match = MARKER.match(self.text)
        return match.group() if match else ""

    @property
    def bulleted(self) -> bool:
        """Whether it starts with a mark that running prose never holds."""
        return self.text[0] in _BULLETS

    @property
    def lower_case(self) -> bool:
        return self.text[0].islower() and self.first_word.islower() and not self.marker

    @property
    def first_word(self) -> str:
        match = _FIRST_WORD.match(self.text)
        return match.group() if match else ""

    @property
    def brief(self) -> bool:
        return self.width - self.indent <= HEADING_COLUMNS and (
            len(self.text.split()) <= HEADING_WORDS
        )

    @property
    def like_heading(self) -> bool:
        if not self.brief or self.closed or self.lower_case:
            return False
        if not any(map(str.isalnum, self.text)):  # A rule, or a row of stars.
            return True
        return not (self.pauses or self.has_stop or _LOOSE_END.search(self.text))


def is_closed(text: str) -> bool:
    """Whether it ends as a paragraph could."""
    bare = text.rstrip(_CLOSERS)
    quoted = bare != text and text[-1] not in ")]）】》〉_*"
    return bare.endswith(_STOPS) or (quoted and not bare.endswith((",", ";")))


def columns(text: str) -> int:
    return len(text) if text.isascii() else len(text) + _WIDE.subn("", text)[1]


def line_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends, without its line end."""
    start = 0
    for match in LINE_END.finditer(text):
        yield start, match.start()
        start = match.end()
    yield start, len(text)


def find_stanzas(text: str) -> list[list[Line]]:
    """The runs of lines between blank lines."""
    stanzas: list[list[Line]] = []
    apart = True
    for start, end in line_ranges(text):
        raw = text[start:end].rstrip()
        if not raw:
            apart = True
            continue
        trimmed = raw.lstrip()
        margin = len(raw) - len(trimmed)
        indent = columns(raw[:margin].replace("\f", "").expandtabs())
        line = Line(trimmed, start + margin, indent, indent + columns(trimmed))
        if not stanzas or _starts_stanza(text, stanzas[-1][-1], line, apart):
            stanzas.append([])
        stanzas[-1].append(line)
        apart = False
    return stanzas


def _starts_stanza(text: str, before: Line, line: Line, apart: bool) -> bool:
    between = text[before.end : line.start]
    if "\f" in between and line.lower_case and not before.closed:
        return False  # A page of a PDF ended in mid-sentence.
    return apart or "\u2029" in between


def find_wraps(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Each stretch of white space that holds a line end, and what joins the lines instead."""
    for match in _WRAP.finditer(text, start, end):
        first, last = match.span()
        yield first, last, joiner(text[max(first - 8, 0) : first], text[last : last + 8])


def unwrapped(text: str) -> str:
    return join(line.strip() for line in LINE_END.split(text))
