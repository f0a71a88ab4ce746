"""The settings that shape paragraphs."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from alinea.errors import OptionError
from alinea.scripts import count_words


class OptionValues(TypedDict, total=False):
    """`Options` as keyword arguments."""

    length: float
    min_words: int | None
    max_words: int | None
    min_chars: int | None
    max_chars: int | None
    max_size: int | None
    size: Callable[[str], int]
    language: str | None


@dataclass(frozen=True, slots=True)
class Options:
    length: float = 1.0
    """Paragraph length relative to the model's own choice: 0.5 for the web, 2 for a dense book."""
    min_words: int | None = None
    max_words: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    max_size: int | None = None
    size: Callable[[str], int] = len
    """The measure for `max_size`, such as a token counter."""
    language: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.length, int | float) or not 0 < self.length < math.inf:
            raise OptionError(f"length must be a number above 0, not {self.length!r}")
        for name in ("min_words", "max_words", "min_chars", "max_chars", "max_size"):
            limit = getattr(self, name)
            if limit is not None and (not isinstance(limit, int) or limit < 1):
                raise OptionError(f"{name} must be a whole number, 1 or more, not {limit!r}")
        for unit in ("words", "chars"):
            least, most = getattr(self, f"min_{unit}"), getattr(self, f"max_{unit}")
            if least and most and least > most:
                raise OptionError(f"min_{unit} ({least}) is more than max_{unit} ({most})")
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise OptionError(f"language must be a code such as en or ja, not {self.language!r}")

    @property
    def has_maximum(self) -> bool:
        return bool(self.max_words or self.max_chars or self.max_size)

    def fits(self, text: str, words: float | None = None) -> bool:
        """Whether `text` is within every maximum. Give `words` if they are already counted."""
        return not (
            (self.max_chars and len(text) > self.max_chars)
            or (self.max_words and (words or count_words(text)) > self.max_words)
            or (self.max_size and self.size(text) > self.max_size)
        )
