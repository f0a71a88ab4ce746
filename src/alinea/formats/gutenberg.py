"""Project Gutenberg's plain text: a book between a header and a licence."""

import re

_NAME = r"(?:THE|THIS) PROJECT GUTENBERG E(?:BOOK|TEXT)"
_START = re.compile(rf"\*\*\* ?START OF {_NAME}[^*]{{0,400}}\*\*\*", re.IGNORECASE)
_END = re.compile(
    rf"\*\*\* ?END OF {_NAME}|(?<=[\r\n])End of (?:the |this )?Project Gutenberg", re.IGNORECASE
)


def find_body(text: str) -> tuple[int, int]:
    """Where the book starts and ends: all of a text that has no such markers."""
    header = _START.search(text)
    start = header.end() if header else 0
    licence = _END.search(text, start)
    return start, licence.start() if licence else len(text)
