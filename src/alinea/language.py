"""Tells the language of a text, as far as the choice of a model needs."""

import re
import unicodedata
from typing import NamedTuple

import pycld2

from alinea.scripts import KANA, UNSPACED, UNSPACED_CHARACTER

_SAMPLES, _SAMPLE_LENGTH = 8, 500
_ENOUGH_LETTERS, _ENOUGH_FOR_A_SCRIPT = 100, 20
_LETTERS = re.compile(r"[^\W\d_]+")
_KNOWN_SCRIPT = re.compile(f"[A-Za-z\u00aa-\u024f\u0400-\u052f\u1e00-\u1eff{UNSPACED}]")


class Guess(NamedTuple):
    language: str | None
    """An ISO 639-1 code, where the language has one. None if the text is too short to tell."""
    known_script: bool = True
    """Whether the text is in Latin, Cyrillic, Japanese or Chinese letters."""


def detect(text: str) -> Guess:
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
    # The detector refuses control characters, and has no use for anything but letters.
    words = _LETTERS.findall(unicodedata.normalize("NFKC", sample))
    letters, spaced = sum(map(len, words)), " ".join(words)
    # A character says as much as three letters, so English terms and code do not outvote them.
    if 3 * (unspaced := len(UNSPACED_CHARACTER.findall(spaced))) > letters - unspaced:
        return Guess("ja" if 20 * len(KANA.findall(spaced)) > unspaced else "zh")
    known_script = (
        letters < _ENOUGH_FOR_A_SCRIPT or 2 * len(_KNOWN_SCRIPT.findall(spaced)) > letters
    )
    if letters < _ENOUGH_LETTERS:
        return Guess(None, known_script)
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(spaced, isPlainText=True)
    language = code.split("-")[0] if reliable and code != "un" else None
    return Guess(language, known_script)
