"""A file that a client sent, read as a document."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from fastapi import Response, UploadFile

from alinea.formats.document import Document, Settings
from alinea.formats.outputs import name_for
from alinea.formats.pipeline import Output
from alinea.formats.reading import naming, read_document
from alinea.formats.table import format_of
from alinea.web.limits import check_length
from alinea.web.responses import attachment
from alinea.web.service import Worker


@dataclass(frozen=True)
class Upload:
    name: Path
    data: bytes
    format: str
    document: Document
    size: int
    """Characters of text."""

    def answer(self, output: Output) -> Response:
        return attachment(output, name_for(self.name, self.format, output.format))


async def receive(
    work: Worker, file: UploadFile, settings: Settings, format: str | None = None
) -> Upload:
    # Either kind of slash can come with the name.
    name = Path(PureWindowsPath(file.filename or "").name or "upload")
    own = format or format_of(name) or "text"

    def read() -> Upload:
        data = file.file.read()
        with naming(name):
            document = read_document(data, own, settings)
        size = sum(len(part.block.text) for part in document.parts)
        return Upload(name, data, own, document, check_length(size))

    return await work.run(read, file.size or 0)
