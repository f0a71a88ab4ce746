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
from alinea.formats.reading import naming
from alinea.web.lanes import SHORT
from alinea.web.manuscript import REACH, Manuscript, Message
from alinea.web.opinion import Opinion
from alinea.web.responses import as_json
from alinea.web.revision import find_locked, revise
from alinea.web.service import Work, Worker
from alinea.web.uploads import Upload, receive

router = APIRouter(prefix="/desk")

_PROGRESS_SECONDS = 0.25


class Changes(BaseModel):
    """Positions in the text that `read` sent."""

    splits: list[int]
    joins: list[int]


@router.post("/read")
async def read(
    file: UploadFile, work: Work, model: Annotated[str | None, Form()] = None
) -> Response:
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
async def write(
    file: UploadFile, changes: UploadFile, work: Work, as_text: Annotated[bool, Form()] = False
) -> Response:
    """The changes come as a file, since a long book's may be too many for a form's field."""
    upload = await receive(work, file, Settings())

    def rewrite() -> Response:
        try:
            wanted = Changes.model_validate_json(changes.file.read())
        except ValidationError:
            raise InputError("changes must hold two lists of positions: splits, joins") from None
        found = Manuscript(upload.document).changes
        every = [*found("split", wanted.splits), *found("join", wanted.joins)]
        return upload.answer(revise(upload, every, as_text=as_text))

    return await work.run(rewrite, upload.size + (changes.size or 0))


async def _analyse(
    work: Worker, model: str, upload: Upload, manuscript: Manuscript
) -> AsyncIterator[bytes]:
    if upload.size > SHORT:
        opening = Opinion(manuscript.opening())
        yield _line("opening", await work.run_model(model, opening.form, SHORT))
    opinion = Opinion(manuscript)
    scoring = asyncio.ensure_future(work.run_model(model, opinion.form, upload.size))
    try:
        while not (await asyncio.wait([scoring], timeout=_PROGRESS_SECONDS))[0]:
            yield _line("progress", {"share": round(opinion.share, 3)})
    finally:
        scoring.cancel()
    yield _line("scores", scoring.result())
    for stop in range(1, REACH + 1):
        yield _line("stops", await work.run(partial(opinion.stops, [-stop, stop]), upload.size))
    locked = await work.run(lambda: find_locked(upload), upload.size)
    yield _line("locked", {"locked": [manuscript.starts[index] for index in sorted(locked)]})
    yield _line("done", {})


def _line(type: str, message: Message) -> bytes:
    return as_json({"type": type, **message}) + b"\n"
