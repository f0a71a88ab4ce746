"""Lines and columns, as an editor counts them."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple


class Place(NamedTuple):
    """Both count from 1, and the column in code points."""

    line: int
    column: int
    member: str | None = None
    """The file inside an archive that they count in."""


class LineIndex:
    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self._source))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(line, offset - self._starts[line - 1] + 1)
