"""The cues of a SubRip or WebVTT file.

The subtitle libraries skip a cue whose times are damaged, or pass the damage on as speech.
Here every line is accounted for.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from alinea.errors import InputError

TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,9})?"
_TIMES = re.compile(rf"({TIME})\s*-->\s*({TIME})(?:\s.*)?")
_LIKE_TIMES = re.compile(r"\d\d:\d\d[.,]\d{3}\s*(?:[-–—=>→]|$)|\d:\d\S{0,12}\s*-->|-->\s*\d+:\d")
_NUMBER = re.compile(r"\d{1,9}")
_WEBVTT_ASIDE = re.compile(r"(?:WEBVTT|NOTE)(?:\s.*)?|STYLE|REGION")


@dataclass(frozen=True, slots=True)
class Cue:
    start: float
    end: float
    lines: list[str]
    """With their markup. None is blank."""


def seconds(time: str) -> float:
    fields = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(field) * 60.0**place for place, field in enumerate(fields)), 3)


def parse_cues(text: str) -> list[Cue]:
    # Files that were joined end to end have a byte-order mark at each seam.
    lines = [line.removeprefix("\ufeff").strip() for line in re.split(r"\r{0,2}\n|\r", text)]
    webvtt = text.lstrip().startswith("WEBVTT")
    timed = [
        (index, times) for index, line in enumerate(lines) if (times := _TIMES.fullmatch(line))
    ]
    if not timed and not webvtt and text.strip():
        raise InputError("it has no cue with times like 00:00:01,000 --> 00:00:02,500")

    cues: list[Cue] = []
    first, number = 0, None
    for index, times in [*timed, (len(lines), None)]:
        last = index
        if times:
            last, number = _identifier(lines, first, index, number, webvtt)
        for place in _spoken(lines, first, last, webvtt):
            if not cues:
                raise InputError(f"line {place + 1} belongs to no cue; give it times or remove it")
            cues[-1].lines.append(lines[place])
        if times:
            cues.append(Cue(seconds(times[1]), seconds(times[2]), []))
        first = index + 1
    return cues


def _identifier(
    lines: list[str], first: int, times: int, number: int | None, webvtt: bool
) -> tuple[int, int | None]:
    """Where the cue with its times on line `times` begins, and its number, given the last one's."""
    place = next((index for index in reversed(range(first, times)) if lines[index]), None)
    if place is None:
        return times, None
    alone = place == times - 1 and (place == 0 or not lines[place - 1])
    if _NUMBER.fullmatch(lines[place]):
        # Where blank lines are missing or doubled, only its value tells a number from speech.
        if alone or first == 0 or int(lines[place]) - 1 == number:
            return place, int(lines[place])
    elif alone and webvtt and "-->" not in lines[place]:
        return place, None
    return times, None


def _spoken(lines: list[str], first: int, last: int, webvtt: bool) -> Iterator[int]:
    """The lines of speech between one cue's times and the next cue."""
    aside = spoken = orphan = False
    for index in range(first, last):
        if not (line := lines[index]):
            aside = False
            continue
        opens = index == 0 or not lines[index - 1]
        aside |= webvtt and opens and bool(_WEBVTT_ASIDE.fullmatch(line))
        if aside and "-->" not in line:
            continue
        # Text after a blank line is more of the same cue, unless it looks like the next one.
        orphan |= opens and spoken
        stray = orphan and ("-->" in line or (opens and _NUMBER.fullmatch(line)))
        if stray or _LIKE_TIMES.search(re.sub(f"<{TIME}>", "", line)):
            raise InputError(
                f"the cue at line {index + 1} has damaged or missing times;"
                " write them like 00:00:01,000 --> 00:00:02,500"
            )
        if not aside:
            spoken = True
            yield index
