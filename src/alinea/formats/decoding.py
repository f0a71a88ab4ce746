"""Bytes to text, and back in the same encoding."""

import codecs
import re
from dataclasses import dataclass

from charset_normalizer import CharsetMatch, from_bytes

from alinea.errors import InputError, OptionError
from alinea.formats.limits import MAX_TEXT_BYTES, check_size
from alinea.scripts import KANA

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]
BOM = "\ufeff"

_ASCII_RUN = re.compile(rb"(?<![\t-~])[\t-~]{1000,}")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_TEXT = (
    "it is not text in UTF-8, UTF-16, Windows-1252 or Shift_JIS;"
    " if it is text in another encoding, name that with --encoding"
)


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """Without the byte-order mark, and with the file's own line ends."""
    encoding: str
    bom: bool

    def encode(self, text: str) -> bytes:
        """Spells `text` as the file was spelt."""
        return (BOM * self.bom + text).encode(self.encoding)


def decode(
    data: bytes, encoding: str | None = None, errors: str = "strict", likely: list[str] = ENCODINGS
) -> Decoded:
    check_size(len(data), MAX_TEXT_BYTES, "the text")
    try:
        codec = _keeping_bom(encoding or _detect(data, likely), data)
        text = data.decode(codec, errors)
    except LookupError:
        raise OptionError(f"{encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        raise InputError(f"{error}; name the right encoding with --encoding") from None
    if encoding is None and _is_binary(text[:8000]):
        raise InputError(_NOT_TEXT)
    return Decoded(text.removeprefix(BOM), codec, text.startswith(BOM))


def _detect(data: bytes, likely: list[str]) -> str:
    # The library reads only samples, and would miss the one accent in a long text. An odd byte
    # is kept with the rest, for UTF-16.
    data = _ASCII_RUN.sub(lambda run: run[0][:200] + run[0][-200 - len(run[0]) % 2 :], data)
    # Prose that mentions a charset does not declare one, and odd prose is still prose.
    matches = from_bytes(data, cp_isolation=likely, preemptive_behaviour=False, threshold=1)
    match = min(matches, key=_doubt, default=None)
    if match is None:
        raise InputError(_NOT_TEXT)
    return match.encoding


def _doubt(match: CharsetMatch) -> tuple[bool, bool]:
    """Bytes are hardly ever valid UTF-8 by chance. But `’s` in Windows-1252 is a kanji in
    Shift_JIS, and only kana show that a text is Japanese."""
    no_kana = match.encoding == "cp932" and not KANA.search(str(match))
    return "utf_8" not in match.could_be_from_charset, no_kana


def _keeping_bom(encoding: str, data: bytes) -> str:
    """The name under which a byte-order mark is read and written like any other character."""
    name = codecs.lookup(encoding).name
    if name == "utf-16":
        return "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return name.removesuffix("-sig")


def _is_binary(sample: str) -> bool:
    return "\0" in sample and len(_CONTROL.findall(sample)) > max(8, len(sample) // 20)
