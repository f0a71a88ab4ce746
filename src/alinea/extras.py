"""Says which extra to install where one of its libraries is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from alinea.errors import AlineaError


class MissingExtraError(AlineaError, ImportError):
    """A library that comes with an extra is not installed."""


@contextmanager
def needing(extra: str, user: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{user} needs {error.name}; install it with: pip install 'alinea[{extra}]'"
        ) from error
