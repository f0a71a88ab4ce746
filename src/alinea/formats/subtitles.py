"""SubRip and WebVTT: the words that were said, once each, without their markup."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from alinea.formats.cues import TIME, Cue, parse_cues, seconds
from alinea.formats.decoding import decode
from alinea.formats.document import Document, Settings
from alinea.formats.speakers import mark_speakers
from alinea.formats.transcript import Speech, transcript

# Only the tags that subtitles have: `List<String>` in a lecture is speech.
_STYLE = re.compile(
    r"</?(?:[bcisu]|ruby|rt)(?:\.[^\s<>]*)?>|</?(?:font|lang|span)(?:[\s.][^<>]*)?>|</v>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_READING = re.compile(r"<rt>([^<]*)")
_WORD_TIME = re.compile(rf"<({TIME})>")
_TIME_OR_VOICE = re.compile(rf"{_WORD_TIME.pattern}|<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
_ENTITY = re.compile(r"&#?\w{1,31};")

_FLICKER = 0.05
"""YouTube scrolls its lines with cues that last fewer seconds than this, and add nothing."""
_LONGEST_WORD = 1.0
"""A timed word has no end of its own. After this many seconds, the rest is silence."""
_MAX_ROLLING_LINES = 4


def read(data: bytes, settings: Settings) -> Document:
    cues = parse_cues(decode(data, settings.encoding).text)
    cues = _without_rolling(list(_without_highlighting(cues)))
    return transcript(mark_speakers([list(_lines(cue)) for cue in cues if cue.lines]))


def _without_highlighting(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Whisper's --highlight_words repeats a cue for each of its words, with that one underlined."""
    held, held_words, reached = None, "", -1
    for cue in cues:
        text = "\n".join(cue.lines)
        words, underline = _plain(text), text.find("<u>")
        if held and words == held_words and reached >= 0 and not 0 <= underline <= reached:
            held, reached = replace(held, end=cue.end), max(reached, underline)
            continue
        if held:
            yield held
        # A cue that is underlined from end to end has no further word to move on to.
        held, held_words, reached = cue, words, -1 if text.endswith("</u>") else underline
    if held:
        yield held


def _without_rolling(cues: list[Cue]) -> list[Cue]:
    """Drops the lines that only stay on the screen while the next ones scroll in."""
    shown = [[_plain(line) for line in cue.lines] for cue in cues]
    repeats = [
        _repeated(before, lines, cue)
        for cue, (before, lines) in zip(cues, pairwise([[], *shown]), strict=True)
    ]
    # A chorus repeats lines too, but not in most cues, and not while bringing other ones.
    scrolled = sum(
        count > 0 and (count == len(lines) or lines != before)
        for count, (before, lines) in zip(repeats, pairwise([[], *shown]), strict=True)
    )
    timed = any(_WORD_TIME.search(line) for cue in cues for line in cue.lines)
    if not timed and scrolled < max(2, len(cues) / 2):
        return cues
    return [replace(cue, lines=cue.lines[count:]) for cue, count in zip(cues, repeats, strict=True)]


def _repeated(before: list[str], lines: list[str], cue: Cue) -> int:
    """How many of a cue's first lines were the last lines of the cue before."""
    most = len(lines) if 0 < cue.end - cue.start <= _FLICKER else len(lines) - 1
    for count in range(min(most, _MAX_ROLLING_LINES), 0, -1):
        if lines[:count] == before[-count:] and not any(map(_WORD_TIME.search, cue.lines[:count])):
            return count
    return 0


def _plain(line: str) -> str:
    return " ".join(_STYLE.sub("", _WORD_TIME.sub("", line)).split())


def _lines(cue: Cue) -> Iterator[list[Speech]]:
    """Each line of a cue, cut where a word's time or a voice is given."""
    start = cue.start
    for line in _LINE_BREAK.sub("\n", "\n".join(cue.lines)).split("\n"):
        first, *rest = _TIME_OR_VOICE.split(_STYLE.sub("", _READING.sub(r"(\1)", line)))
        speeches = [Speech(_unescape(first), start, cue.end)]
        timed = False
        for time, voice, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if time:
                start, timed = seconds(time), True
                speeches[-1] = _until(speeches[-1], start)
            name = " ".join(_unescape(voice or "").split()) or None
            speeches.append(Speech(_unescape(text), start, cue.end, name, attached=bool(time)))
        if timed:
            speeches[-1] = _until(speeches[-1], cue.end)
        yield speeches


def _until(speech: Speech, end: float) -> Speech:
    if len(speech.text.split()) == 1:
        end = min(end, speech.start + _LONGEST_WORD)
    return replace(speech, end=end)


def _unescape(text: str) -> str:
    # With no semicolon, as in `this&not that`, it is no entity.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
