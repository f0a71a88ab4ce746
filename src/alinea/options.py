"""The settings that shape paragraphs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from alinea.errors import OptionError


class OptionValues(TypedDict, total=False):
    """`Options` as keyword arguments."""

    length: float
    min_words: int | None
    max_words: int | None
    max_size: int | None
    size: Callable[[str], int]
    language: str | None


@dataclass(frozen=True, slots=True)
class Options:
    length: float = 1.0
    """Paragraph length relative to the model's own choice: 0.5 for the web, 2 for a dense book."""
    min_words: int | None = None
    max_words: int | None = None
    max_size: int | None = None
    size: Callable[[str], int] = len
    """The measure for `max_size`. A text must not measure less than a part of it."""
    language: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.length, int | float) or not 0 < self.length < math.inf:
            raise OptionError(f"length must be a number above 0, not {self.length!r}")
        for name in ("min_words", "max_words", "max_size"):
            limit = getattr(self, name)
            if limit is not None and (not isinstance(limit, int) or limit < 1):
                raise OptionError(f"{name} must be a whole number, 1 or more, not {limit!r}")
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise OptionError(
                f"min_words ({self.min_words}) is more than max_words ({self.max_words})"
            )
