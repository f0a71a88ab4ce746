"""The JSON that openai-whisper, WhisperX and whisper.cpp write."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeGuard

from alinea.errors import InputError
from alinea.formats.decoding import decode
from alinea.formats.document import Document, Settings
from alinea.formats.transcript import TURN_TOKEN, Speech, ends_sentence, transcript

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_SECONDS = 1e10
_MIN_TURN_WORDS = 3


def read(data: bytes, settings: Settings) -> Document:
    # whisper.cpp cuts characters in two between its tokens, which we do not read, and leaves
    # control characters unescaped.
    encoding = settings.encoding or json.detect_encoding(data)
    text = decode(data, encoding, errors="surrogateescape").text
    try:
        root = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"it is not valid JSON ({error}); if it is JSON Lines, name it .jsonl"
        ) from error
    segments = root.get("segments", root.get("transcription")) if isinstance(root, dict) else root
    if not isinstance(segments, list):
        raise InputError(
            'it is JSON, but not from Whisper: it has no list of "segments" or "transcription";'
            " save the text as plain text or JSON Lines"
        )
    return transcript(_speeches(segments))


def _speeches(segments: list[Any]) -> Iterator[Speech]:
    speeches = [_segment(segment, number) for number, segment in enumerate(segments, 1)]
    # whisper.cpp may cut in the middle of a word, and then leaves out its usual leading space.
    attached = 2 * sum(speech.text.startswith(" ") for speech in speeches) > len(speeches)
    new_turn = False
    for segment, speech in zip(segments, speeches, strict=True):
        if new_turn:
            yield replace(speech, text="", new_turn=True)
        if "offsets" in segment:
            yield replace(speech, attached=attached)
        else:
            yield from _settle_speakers(_words(speech, segment.get("words")), speech.speaker)
        new_turn = segment.get("speaker_turn_next") is True


def _segment(segment: Any, number: int) -> Speech:
    match segment:
        case {"text": str(text), "offsets": {"from": start, "to": end}}:
            per_second = 1000
        case {"text": str(text), "start": start, "end": end}:
            per_second = 1
        case _:
            text, start, end, per_second = "", None, None, 1
    if not (_is_time(start) and _is_time(end)):
        raise InputError(
            f'segment {number} is not as Whisper writes them; it needs "text", and "start" and'
            ' "end" in seconds'
        )
    speaker = _speaker(segment)
    if _SURROGATE.search(text + (speaker or "")):
        raise InputError(
            f"segment {number} is not valid Unicode; mend it, or name the encoding with --encoding"
        )
    return Speech(text.replace(TURN_TOKEN, ""), start / per_second, end / per_second, speaker)


def _is_time(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float) and abs(value) < _MAX_SECONDS


def _speaker(item: dict[str, Any]) -> str | None:
    name = item.get("speaker")
    name = " ".join(str(name).split()) if isinstance(name, str | int) else ""
    return f"Speaker {name}" if name.isdigit() or name == "?" else name or None


def _words(segment: Speech, words: Any) -> list[Speech]:
    """The segment's text, cut into its timed words if they spell it. It may have been edited."""
    if not isinstance(words, list) or not all(isinstance(word, dict) for word in words):
        return [segment]
    letters = ["".join(str(word.get("word", word.get("text", ""))).split()) for word in words]
    if "".join(letters) != "".join(segment.text.split()):
        return [segment]

    ends = [0, *(at + 1 for at, character in enumerate(segment.text) if not character.isspace())]
    pieces: list[Speech] = []
    done = 0
    for word, spelling in zip(words, letters, strict=True):
        text = segment.text[ends[done] : ends[done + len(spelling)]]
        done += len(spelling)
        start, end = word.get("start"), word.get("end")
        if not (_is_time(start) and _is_time(end)):
            # WhisperX cannot align numerals. They last until the next word, and leave no pause.
            start, end = pieces[-1].end if pieces else segment.start, segment.end
        pieces.append(Speech(text, start, end, _speaker(word), attached=bool(pieces)))
    return pieces


def _settle_speakers(words: list[Speech], speaker: str | None) -> Iterator[Speech]:
    """A word or two given to someone else, short of a whole sentence, is the diariser's slip."""
    before = "."
    for name, group in groupby(words, key=lambda word: word.speaker):
        run = list(group)
        whole = ends_sentence(before) and ends_sentence(run[-1].text)
        trusted = name and (whole or len(run) >= _MIN_TURN_WORDS or not speaker)
        yield from (replace(word, speaker=name if trusted else speaker) for word in run)
        before = run[-1].text
