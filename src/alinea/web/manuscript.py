"""A document as the page sees it: one text, in which a single number gives any place."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from alinea.blocks import Block, Kind
from alinea.errors import InputError
from alinea.formats.document import Document, Part, Role
from alinea.language import detect
from alinea.review import Action, Change, find_unparagraphed

Message = dict[str, object]

REACH = 6
"""The slider's stops on either side of the middle."""
_OPENING = 4000
"""Characters: more than a window of the browser shows."""


class Manuscript:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.starts = [0, *accumulate(len(part.block.text) + 1 for part in document.parts)]

    def describe(self) -> Message:
        blocks = [part.block for part in self.document.parts]
        text = "\n".join(block.text for block in blocks)
        if not text.strip():
            raise InputError("there is no text in it")
        return {
            "text": text,
            "language": detect(text).language,
            "mode": "review" if _is_paragraphed(blocks) else "divide",
            "reach": REACH,
            "parts": [
                {"start": start, **_describe(part)}
                for part, start in zip(self.document.parts, self.starts, strict=False)
                # The first one stays, so that the text starts in a part.
                if part.block.text or not start
            ],
        }

    def opening(self) -> "Manuscript":
        """The first page alone, with the same positions."""
        parts, room = [], _OPENING
        for part in self.document.parts:
            if part.block.kind is not Kind.FIXED:
                part = replace(part, block=replace(part.block, text=part.block.text[:room]))
                room -= len(part.block.text)
            parts.append(part)
            if not room:
                break
        return Manuscript(Document(parts))

    def changes(self, action: Action, positions: Iterable[int]) -> Iterator[Change]:
        parts = self.document.parts
        closed: dict[int, NDArray[np.bool_]] = {}
        for position in sorted(set(positions)):
            index = bisect_right(self.starts, position) - 1
            offset = position - self.starts[index]
            if not 0 <= index < len(parts):
                allowed = False
            elif action == "join":
                allowed = not offset and parts[index].adjoins
            else:
                block = parts[index].block
                if index not in closed:
                    closed = {index: closed_offsets(block)}
                allowed = not closed[index][offset] and not block.text[offset].isspace()
            if not allowed:
                raise InputError(f"this file cannot take a {action} at position {position}")
            yield Change(action, index, offset, 1.0)


def closed_offsets(block: Block) -> NDArray[np.bool_]:
    """The offsets at which no new paragraph can start."""
    closed = np.frombuffer(block.closed(), dtype=bool)
    closed |= block.kind is Kind.FIXED
    closed[[0, -1]] = True
    return closed


def _describe(part: Part) -> Message:
    has_own_bullet = part.role is not Role.ITEM or part.marker
    lead = part.speaker if has_own_bullet else part.label or "•"
    return {"role": part.role.value, "level": part.level, "lead": lead, "turn": bool(part.timings)}


def _is_paragraphed(blocks: Sequence[Block]) -> bool:
    prose = [block for block in blocks if block.kind is not Kind.FIXED]
    walls = [block for block, wall in zip(prose, find_unparagraphed(prose), strict=True) if wall]
    walled, whole = (sum(len(block.text) for block in each) for each in (walls, prose))
    return len(prose) > 2 and 2 * walled < whole
