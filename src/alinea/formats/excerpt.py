"""A slice of marked-up text as a reader sees it, with the way back to the source."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from alinea.blocks import Block, Break, Kind


class Excerpt:
    """Built from left to right. All its arguments are offsets into `source`, the whole input."""

    def __init__(self, source: str, start: int, end: int) -> None:
        self.source, self.start, self.end = source, start, end
        self.origins = array("I")
        """Where each visible character came from."""
        self._visible: list[str] = []
        self._guards: list[tuple[int, int]] = []
        self._barred: list[int] = []

    def show(self, start: int, text: str) -> None:
        """Adds visible text that stands at `start`, and is no longer than what it stands for."""
        self._visible.append(text)
        self.origins.extend(range(start, start + len(text)))

    def guard(self, start: int, end: int) -> None:
        """Keeps a stretch of the source in one paragraph."""
        self._guards.append((start, end))

    def bar(self, offset: int) -> None:
        """Keeps a paragraph from starting here."""
        self._barred.append(offset)

    def block(self, kind: Kind) -> Block:
        """Ends the building."""
        self._guards = _merge(self._guards)
        protected = [(self._index(start), self._index(end)) for start, end in self._guards]
        protected += [(index - 1, index + 1) for index in map(self._index, self._barred)]
        text = "".join(self._visible)
        # Markup with nothing to show, such as a picture, can leave white space at either end.
        margin = len(text) - len(text.lstrip())
        text = text.strip()
        del self.origins[:margin]
        shifted = ((max(a - margin, 0), min(b - margin, len(text))) for a, b in protected)
        return Block(text, kind, _merge((a, b) for a, b in shifted if b - a > 1))

    def locate(self, found: Break) -> Break:
        """Moves a break in the visible text to the source, clear of the markup on either side."""
        start = self.origins[found.start - 1] + 1
        nearest = bisect_right(self._guards, (start,)) - 1
        if nearest >= 0:
            start = max(start, self._guards[nearest][1])
        end = start
        while self.source[end - 1].isspace():
            end -= 1
        while self.source[start].isspace():
            start += 1
        return Break(end, start, found.score)

    def _index(self, offset: int) -> int:
        return bisect_left(self.origins, offset)


def _merge(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
