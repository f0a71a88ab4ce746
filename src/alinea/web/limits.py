"""How much one server takes on."""

from dataclasses import dataclass

from fastapi import HTTPException

from alinea.formats.limits import MEGABYTE

MAX_CHARACTERS = 5_000_000
"""Of one text, or of all the text in one file. `War and Peace` has 3.2 million."""


@dataclass(frozen=True, slots=True)
class Limits:
    megabytes: int = 32
    """Of one request's body."""
    queue: int = 64
    """How many requests may wait in a lane."""

    def check_body(self, size: int) -> None:
        if size > self.megabytes * MEGABYTE:
            raise HTTPException(413, f"the request is over the limit of {self.megabytes} MB")


def check_length(characters: int) -> int:
    if characters > MAX_CHARACTERS:
        raise HTTPException(413, f"the text is over the limit of {MAX_CHARACTERS:,} characters")
    return characters
