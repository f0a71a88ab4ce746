"""Bytes to text, and back in the same encoding."""

from dataclasses import dataclass

from charset_normalizer import from_bytes

from alinea.errors import InputError, OptionError
from alinea.formats.limits import MAX_TEXT_BYTES, check_size

# UTF-16 is named by its byte order, so that a mark is decoded, and written back, as a character.
ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "cp1252", "cp932"]
BOM = "\ufeff"


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    """Without the byte-order mark, and with the file's own line ends."""
    encoding: str
    bom: bool

    def encode(self, text: str) -> bytes:
        """Spells `text` as the file was spelt."""
        return (BOM * self.bom + text).encode(self.encoding)


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    check_size(len(data), MAX_TEXT_BYTES, "the text")
    if encoding is None:
        match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
        if match is None:
            raise InputError(
                "it is not text in UTF-8, UTF-16, Windows-1252 or Shift_JIS;"
                " if it is text, name its encoding with --encoding"
            )
        encoding = match.encoding
    try:
        text = data.decode(encoding)
    except LookupError:
        raise OptionError(f"{encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        raise InputError(f"{error}; name the right encoding with --encoding") from None
    return Decoded(text.removeprefix(BOM), encoding, text.startswith(BOM))
