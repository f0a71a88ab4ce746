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
_NOT_ENGLISH = re.compile(r"[^\W\d_A-Za-z]|[«»‹›„¿¡]")
_SPACED_END, _UNSPACED_END = re.compile(r"[.!?]\s"), re.compile("[。｡！？]")


class Guess(NamedTuple):
    language: str | None
    """An ISO 639-1 code, where the language has one. None if the text is too short to tell."""
    known_script: bool = True
    """Whether the text is in Latin, Cyrillic, Japanese or Chinese letters."""
    seems_english: bool = False
    """Of a text too short to tell: the best guess, which is enough to choose a model."""


def detect(text: str) -> Guess:
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
    # The detector refuses control characters, and has no use for anything but letters.
    words = _LETTERS.findall(unicodedata.normalize("NFKC", sample))
    letters, spaced = sum(map(len, words)), " ".join(words)
    unspaced = len(UNSPACED_CHARACTER.findall(spaced))
    # A character says as much as three letters. Code has many more, but it ends no sentences.
    ends_sentences = len(_UNSPACED_END.findall(sample)) > len(_SPACED_END.findall(sample))
    if (20 if ends_sentences else 3) * unspaced > letters - unspaced:
        return Guess("ja" if 20 * len(KANA.findall(spaced)) > unspaced else "zh")
    known_script = (
        letters < _ENOUGH_FOR_A_SCRIPT or 2 * len(_KNOWN_SCRIPT.findall(spaced)) > letters
    )
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(spaced, isPlainText=True)
    if not reliable or code == "un":
        return Guess(None, known_script, seems_english=not _NOT_ENGLISH.search(sample))
    if letters < _ENOUGH_LETTERS and known_script:
        return Guess(None, seems_english=code == "en")
    return Guess(code.split("-")[0], known_script)
