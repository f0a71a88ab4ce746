"""Timed scraps of speech, joined into speakers' turns."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from alinea.blocks import Block, Kind
from alinea.formats.document import Document, Part, Timing
from alinea.scripts import joiner

TURN_TOKEN = "[SPEAKER_TURN]"
"""What whisper.cpp puts after a speaker's last words."""

# In log-odds: nothing up to a second of silence, then so much for each doubling of it.
_NUDGE_PER_DOUBLING = 1.5
_MAX_NUDGE = 4.0
_CLOSERS = "\"'”’»«“』）"


@dataclass(frozen=True, slots=True)
class Speech:
    """A cue's line, a segment or a word. Times are in seconds."""

    text: str
    start: float
    end: float
    speaker: str | None = None
    """With none, the last speaker goes on, unless this is a new turn."""
    new_turn: bool = False
    """Someone else speaks, whether named or not."""
    attached: bool = False
    """Only its own white space, or that of the speech before, lies between the two."""


def transcript(speeches: Iterable[Speech]) -> Document:
    return Document([part for turn in _turns(speeches) if (part := _part(turn)).timings])


def ends_sentence(text: str) -> bool:
    return text.rstrip().endswith(tuple('.!?…。！？"”」)]♪'))


def _in_mid_sentence(before: str, after: str, cased: bool) -> bool:
    """Whether punctuation shows that a sentence goes on. Between bare words, nothing shows it."""
    if before[-1].isalnum():
        return not after[0].isalnum()
    bare = before.rstrip(_CLOSERS)
    if bare.endswith((",", "..", "…")):
        return True
    return not (ends_sentence(before) or ends_sentence(bare)) or (cased and after[0].islower())


def _turns(speeches: Iterable[Speech]) -> Iterator[list[Speech]]:
    turn: list[Speech] = []
    for speech in speeches:
        if turn and (speech.speaker != turn[0].speaker if speech.speaker else speech.new_turn):
            yield turn
            turn = []
        turn.append(speech)
    if turn:
        yield turn


def _part(turn: list[Speech]) -> Part:
    pieces: list[str] = []
    timings: list[Timing] = []
    nudges = []
    cased = not all(speech.text == speech.text.lower() for speech in turn)
    offset, spaced, apart = 0, False, False
    for speech in turn:
        spaced |= speech.attached and speech.text[:1].isspace()
        apart |= not speech.attached
        if not (text := " ".join(speech.text.split())):
            continue
        if pieces:
            pieces.append(joiner(pieces[-1], text) if apart else " " * spaced)
            offset += len(pieces[-1])
            pause = speech.start - timings[-1].end
            if pause > 1 and not _in_mid_sentence(pieces[-2], text, cased):
                nudges.append((offset, min(_NUDGE_PER_DOUBLING * math.log2(pause), _MAX_NUDGE)))
        pieces.append(text)
        timings.append(Timing(offset, speech.start, max(speech.start, speech.end)))
        offset += len(text)
        spaced, apart = speech.text[-1].isspace(), False
    block = Block("".join(pieces), Kind.WALL, nudges=nudges)
    return Part(block, speaker=turn[0].speaker, timings=timings)
