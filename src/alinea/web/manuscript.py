"""A document as the page sees it: one text, in which a single number gives any place."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from alinea.blocks import Block, Kind
from alinea.decode import NEVER, probability
from alinea.errors import InputError
from alinea.formats.document import Document, Part, Role
from alinea.formats.findings import find_changes
from alinea.language import detect
from alinea.options import Options
from alinea.review import CONFIDENCE, Action, Change, find_unparagraphed
from alinea.scoring import Scored

Message = dict[str, object]

REACH = 6
"""The slider's stops on either side of the middle."""
STOPS = sorted(range(-REACH, REACH + 1), key=abs)
_LONGEST = 4.0
"""`length` at the slider's last stop; at its first, the inverse."""
_SUREST, _LEAST_SURE = 0.98, 0.1
"""The confidence that a review asks for at the slider's two ends."""
_OPENING = 4000
"""Characters: more than a window of the browser shows."""
_UNREAD = "No model knows this script, so there are no suggestions. You can add breaks yourself."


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

    def scores(self, records: Sequence[Scored]) -> Message:
        """Where the writer may add or remove a break, and how likely the model finds one."""
        positions: list[int] = []
        log_odds: list[float] = []
        scored = chain.from_iterable(zip(r.gaps, r.openings, strict=True) for r in records)
        for part, start, (gaps, opening) in zip(
            self.document.parts, self.starts, scored, strict=False
        ):
            if part.adjoins and len(opening):
                positions.append(start)
                log_odds.append(opening[0])
            offered = ~_closed(part.block)[gaps.offsets]
            positions += (start + gaps.offsets[offered]).tolist()
            log_odds += gaps.log_odds[offered].tolist()
        return {
            "gaps": positions,
            "chances": probability(np.array(log_odds)).round(3).tolist(),
            "notice": _UNREAD if log_odds and max(log_odds) <= NEVER else None,
            **self.stops(records, [0]),
        }

    def stops(self, records: Sequence[Scored], stops: Iterable[int]) -> Message:
        """Each mode's suggestions at some stops of the slider, as positions and confidences."""
        return {"stops": {stop: self._suggestions(records, stop / REACH) for stop in stops}}

    def _suggestions(self, records: Sequence[Scored], lean: float) -> Message:
        options = Options(length=_LONGEST**lean)
        breaks = chain.from_iterable(scored.decode(options) for scored in records)
        confidence = np.interp(lean, [-1, 0, 1], [_SUREST, CONFIDENCE, _LEAST_SURE])
        # The middle is what `alinea review` says, which asks for no confidence inside a wall.
        changes = find_changes(self.document, records, float(confidence) if lean < 0 else None)
        if lean > 0:
            changes += find_changes(self.document, records, float(confidence))
        return {
            "divide": [
                (start + new.start, round(new.score, 3))
                for start, found in zip(self.starts, breaks, strict=False)
                for new in found
            ],
            "review": sorted(
                {(self.starts[c.block] + c.offset, round(c.confidence, 3)) for c in changes}
            ),
        }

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
                    closed = {index: _closed(block)}
                allowed = not closed[index][offset] and not block.text[offset].isspace()
            if not allowed:
                raise InputError(f"this file cannot take a {action} at position {position}")
            yield Change(action, index, offset, 1.0)


def _closed(block: Block) -> NDArray[np.bool_]:
    """The offsets at which no new paragraph can start."""
    closed = np.full(len(block.text) + 1, block.kind is Kind.FIXED)
    closed[[0, -1]] = True
    for start, end in block.protected:
        closed[start + 1 : end] = True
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
