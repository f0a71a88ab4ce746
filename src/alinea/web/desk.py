"""The page's own two routes. The server keeps nothing between them.

`read` runs the model once and decodes at every stop of the slider, so that the slider needs neither
a request nor a second decoder.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ValidationError

from alinea.errors import AlineaError, InputError
from alinea.formats.document import Settings
from alinea.formats.outputs import choose_format
from alinea.formats.reading import naming
from alinea.scoring import Scored
from alinea.segmenter import Segmenter
from alinea.web.lanes import SHORT
from alinea.web.manuscript import STOPS, Manuscript, Message
from alinea.web.responses import as_json
from alinea.web.revision import find_locked, revise
from alinea.web.service import Work, Worker
from alinea.web.uploads import Upload, receive

router = APIRouter(prefix="/desk")
Field = Annotated[str | None, Form()]

_PROGRESS_SECONDS = 0.25


class Changes(BaseModel):
    """Positions in the text that `read` sent."""

    splits: list[int]
    joins: list[int]


@router.post("/read")
async def read(file: UploadFile, work: Work, model: Field = None) -> Response:
    """JSON Lines: the text, the first page's scores, progress, all scores, the other stops."""
    chosen = work.choose(model)
    upload = await receive(work, file, Settings())
    manuscript = Manuscript(upload.document)
    with naming(upload.name):
        text = await work.run(lambda: _line("text", manuscript.describe()), upload.size)

    async def lines() -> AsyncIterator[bytes]:
        yield text
        try:
            async for line in _analyse(work, chosen, upload, manuscript):
                yield line
        except (AlineaError, HTTPException) as error:
            yield _line("error", {"detail": getattr(error, "detail", str(error))})

    return StreamingResponse(lines(), media_type="application/x-ndjson")


@router.post("/write")
async def write(file: UploadFile, changes: UploadFile, work: Work, to: Field = None) -> Response:
    """The changes come as a file, since a long book's may be too many for a form's field."""
    upload = await receive(work, file, Settings())
    format = choose_format(upload.document, upload.format, to, None)

    def rewrite() -> Response:
        try:
            wanted = Changes.model_validate_json(changes.file.read())
        except ValidationError:
            raise InputError("changes must hold two lists of positions: splits, joins") from None
        found = Manuscript(upload.document).changes
        every = [*found("split", wanted.splits), *found("join", wanted.joins)]
        return upload.answer(revise(upload, every, format))

    return await work.run(rewrite, upload.size + (changes.size or 0))


async def _analyse(
    work: Worker, model: str, upload: Upload, manuscript: Manuscript
) -> AsyncIterator[bytes]:
    if upload.size > SHORT:
        opening = _Reading(manuscript.opening())
        yield _line("opening", await work.run_model(model, opening.score, SHORT))
    reading = _Reading(manuscript)
    scoring = asyncio.ensure_future(work.run_model(model, reading.score, upload.size))
    try:
        while not (await asyncio.wait([scoring], timeout=_PROGRESS_SECONDS))[0]:
            yield _line("progress", {"share": round(reading.share, 3)})
    finally:
        scoring.cancel()
    yield _line("scores", scoring.result())
    for pair in zip(STOPS[1::2], STOPS[2::2], strict=True):
        job = partial(manuscript.stops, reading.records, pair)
        yield _line("stops", await work.run(job, upload.size))
    locked = await work.run(lambda: find_locked(upload), upload.size)
    yield _line("locked", {"locked": [manuscript.starts[index] for index in sorted(locked)]})
    yield _line("done", {})


class _Reading:
    """One run of the model over a manuscript, which another thread can watch."""

    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self.records: list[Scored] = []
        self.share = 0.0

    def score(self, segmenter: Segmenter) -> Message:
        documents = self.manuscript.document.records()

        def progress(done: int, total: int) -> None:
            self.share = (len(self.records) + done / total) / len(documents)

        for scored in segmenter.score(documents, progress=progress):
            self.records.append(scored)
        return self.manuscript.scores(self.records)


def _line(type: str, message: Message) -> bytes:
    return as_json({"type": type, **message}) + b"\n"
