"""Alinea puts paragraph breaks where a good writer would."""

from importlib import import_module
from typing import TYPE_CHECKING

from alinea.errors import AlineaError, InputError, LanguageWarning, ModelError, OptionError

if TYPE_CHECKING:
    from alinea.api import split, split_file, split_text
    from alinea.formats.pipeline import Output
    from alinea.review import Suggestion
    from alinea.segmenter import Gap, Paragraph, Segmenter

__all__ = [
    "AlineaError",
    "Gap",
    "InputError",
    "LanguageWarning",
    "ModelError",
    "OptionError",
    "Output",
    "Paragraph",
    "Segmenter",
    "Suggestion",
    "split",
    "split_file",
    "split_text",
]

# Imported on first use, so that `alinea --help` and the like do not wait for NumPy.
_LAZY = {
    "alinea.api": ("split", "split_file", "split_text"),
    "alinea.formats.pipeline": ("Output",),
    "alinea.review": ("Suggestion",),
    "alinea.segmenter": ("Gap", "Paragraph", "Segmenter"),
}

if not TYPE_CHECKING:  # A type checker would take every misspelt name for a lazy one.

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'alinea' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
