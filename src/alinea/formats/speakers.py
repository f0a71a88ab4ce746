"""Who speaks, as subtitles spell it in their text: `Name:`, `>>` or a dash."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from alinea.formats.transcript import TURN_TOKEN, Speech, ends_sentence

Line = list[Speech]

_MARK = re.compile(r"\s*(?:>{2,3}|(?P<dash>[-–—‐])(?![-–—\d]))\s*")
_ARROWS_AFTER_SENTENCE = re.compile(r"(?<=[.!?])\s+(?=>>)")
_DIARISED = re.compile(r"\s*(?:\[(SPEAKER_\w{1,9})\]:?|\((speaker [\d?])\))")
_LABEL = re.compile(r"\s*\[?(\+?\w[^:：\[\]!?\"“]{0,59}?)\]?(?::(?:\s+|$)|：\s*)")
_LEAD_IN = re.compile(
    r"(?:again|also|example|finally|first|hint|important|listen|look|next|note|now|remember|second"
    r"|so|third|tip|warning|(?:chapter|number|part|rule|step) \w+)",
    re.IGNORECASE,
)
_PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"}


def mark_speakers(cues: Sequence[Sequence[Line]]) -> Iterator[Speech]:
    """Takes the marks and names out of each cue's lines, and sets the speakers from them."""
    cues = [[part for line in cue for part in _parts(line)] for cue in cues]
    names = _names([[_text(line) for line in cue] for cue in cues if cue])
    before = "."
    for cue in cues:
        texts = [_text(line) for line in cue]
        marks = [_MARK.match(text) for text in texts]
        dialogue = sum(bool(mark and mark["dash"]) for mark in marks) > 1
        for line, text, mark in zip(cue, texts, marks, strict=True):
            cut = mark.end() if mark else 0
            goes_on = text[cut : cut + 1].islower() and not (dialogue or ends_sentence(before))
            if goes_on and mark and mark["dash"]:
                cut = 0  # This dash is punctuation.
            new_turn = cut > 0 or before.endswith(TURN_TOKEN)
            speaker = None
            label = _DIARISED.match(text, cut) or _LABEL.match(text, cut)
            if label and (label.re is _DIARISED or label[1] in names):
                cut, speaker = label.end(), " ".join((label[1] or label[2]).split())
            before = text.rstrip() or before
            yield replace(line[0], text="", speaker=speaker or line[0].speaker, new_turn=new_turn)
            yield from _slice(line, cut, len(text.rstrip().removesuffix(TURN_TOKEN)))


def _parts(line: Line) -> Iterator[Line]:
    """A line, cut where a voice tag or `>>` gives the rest of it to someone else."""
    voices: list[Line] = []
    for speech in line:
        if voices and speech.attached:
            voices[-1].append(speech)
            continue
        first, *others = _ARROWS_AFTER_SENTENCE.split(speech.text)
        voices.append([replace(speech, text=first)])
        voices += ([replace(speech, text=text, speaker=None)] for text in others)
    return (voice for voice in voices if voice[0].speaker or _text(voice).strip())


def _text(line: Line) -> str:
    return "".join(speech.text for speech in line)


def _slice(line: Line, start: int, end: int) -> Iterator[Speech]:
    for speech in line:
        text = speech.text[max(start, 0) : max(end, 0)]
        yield Speech(text, speech.start, speech.end, attached=speech.attached)
        start, end = start - len(speech.text), end - len(speech.text)


def _names(cues: list[list[str]]) -> set[str]:
    """The labels that name speakers. `Paris:` looks like one, so the whole file decides."""
    opening: Counter[str] = Counter()
    likely: list[str] = []
    before, first = ".", False
    for cue in cues:
        for place, text in enumerate(cue):
            mark = _MARK.match(text)
            label = _LABEL.match(text, mark.end() if mark else 0)
            if label and not _LEAD_IN.fullmatch(label[1]):
                opening[label[1]] += place == 0
                if _is_like_a_name(label[1]) and (mark or ends_sentence(before)):
                    first |= cue is cues[0]
                    likely.append(label[1])
            before = text

    if opening.total() > max(1, len(cues) / 2):
        # A meeting's transcript labels every cue, with whatever people called themselves.
        return {
            name
            for name, count in opening.items()
            if count > 1
            or _is_like_a_name(name)
            or (count and (_is_capitalised(name) or len(name.split()) <= 3))
        }
    turns = [name for name, _ in groupby(likely)]
    if len(turns) > len(set(turns)) or (first and len(turns) > 1):
        return set(likely)
    return {name for name in likely if name.isupper()}


def _is_like_a_name(label: str) -> bool:
    return len(label.split()) <= 4 and label[0].isalpha() and _is_capitalised(label)


def _is_capitalised(label: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in label.split())
