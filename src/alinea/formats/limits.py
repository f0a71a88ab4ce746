"""How large and how deep an input may be. `War and Peace` is 3 MB of text."""

from alinea.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
"""Any file, pictures included."""
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
"""All the members of an archive together."""
MAX_TEXT_BYTES = 100 * MEGABYTE
"""Text or markup that is parsed."""
MAX_NESTING = 100
MAX_HTML_NESTING = 512
"""As in browsers: tags that are never closed make real pages deep."""


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{what} is over the limit of {limit // MEGABYTE} MB; divide it into smaller files"
        )


def check_nesting(depth: int, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise InputError(f"it is nested more than {limit} levels deep; flatten its markup")
