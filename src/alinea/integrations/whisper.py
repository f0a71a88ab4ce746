"""Timed paragraphs from what a Whisper library has just transcribed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, is_dataclass
from numbers import Real
from typing import Any, Unpack

from alinea.api import Model, segmenter_for
from alinea.errors import InputError
from alinea.formats import whisper
from alinea.formats.document import Settings
from alinea.formats.pieces import visible_pieces
from alinea.formats.pipeline import find_breaks
from alinea.options import Options, OptionValues


@dataclass(frozen=True, slots=True)
class TimedParagraph:
    text: str
    start: float
    """In seconds, like `end`."""
    end: float
    speaker: str | None
    score: float


def timed_paragraphs(
    segments: Iterable[Any] | Mapping[str, Any],
    *,
    model: Model = None,
    **options: Unpack[OptionValues],
) -> list[TimedParagraph]:
    """Takes faster-whisper's segments, or openai-whisper's or WhisperX's result or its segments."""
    chosen = Options(**options)
    listed = segments.get("segments") if isinstance(segments, Mapping) else segments
    # As the JSON that these libraries would save, so that it reads just as their files do.
    data = json.dumps(None if listed is None else list(listed), default=_plain).encode()
    document = whisper.read(data, Settings())
    breaks = find_breaks(document, segmenter_for(model), chosen)
    return [
        TimedParagraph(piece.text, *times, piece.part.speaker, piece.score)
        for piece in visible_pieces(document, breaks)
        if (times := piece.times)
    ]


def _plain(value: object) -> object:
    if is_dataclass(value):
        return vars(value)
    if isinstance(value, Real):  # One of NumPy's.
        return float(value)
    raise InputError(
        f"expected Whisper's segments, but found a {type(value).__name__};"
        " from faster-whisper's (segments, info), give only the segments"
    )
