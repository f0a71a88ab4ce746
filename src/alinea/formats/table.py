"""The formats that Alinea reads. A new one is a module and a line here."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from alinea.errors import OptionError
from alinea.formats.document import Document, Settings

# name: (its module in this package, its extensions). The module is imported when it is needed,
# and has `read(data: bytes, settings: Settings) -> Document`. An InputError from it gives the
# cause and what to do; the caller adds the file's name.
FORMATS: dict[str, tuple[str, tuple[str, ...]]] = {
    "text": ("plain", (".txt", ".text")),
    "markdown": ("markdown", (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")),
    "html": ("html", (".html", ".htm", ".xhtml")),
    "epub": ("epub", (".epub",)),
    "docx": ("docx", (".docx",)),
    "srt": ("subtitles", (".srt",)),
    "vtt": ("subtitles", (".vtt",)),
    "whisper": ("whisper", (".json",)),
    "jsonl": ("json_lines", (".jsonl", ".ndjson")),
}
ARCHIVES = ("docx", "epub")
TRANSCRIPTS = ("srt", "vtt", "whisper")
"""They have no paragraphs of their own, and are never written back."""


def format_of(path: PurePath) -> str | None:
    """The format that a file's extension stands for."""
    suffix = path.suffix.lower()
    return next((name for name, (_, suffixes) in FORMATS.items() if suffix in suffixes), None)


def reader(format: str) -> Callable[[bytes, Settings], Document]:
    if format not in FORMATS:
        raise OptionError(f"{format!r} is not a format; choose from {', '.join(FORMATS)}")
    module = import_module(f"alinea.formats.{FORMATS[format][0]}")
    read: Callable[[bytes, Settings], Document] = module.read
    return read
