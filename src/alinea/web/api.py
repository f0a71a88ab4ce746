"""The public routes. Each gives what the library's function of that name gives."""

from collections.abc import Callable
from dataclasses import fields
from typing import Annotated

from fastapi import APIRouter, Form, Response

from alinea.formats.document import Settings
from alinea.formats.outputs import choose_format
from alinea.formats.pipeline import find_breaks, write
from alinea.options import Options
from alinea.segmenter import Segmenter
from alinea.web import schemas
from alinea.web.responses import JsonResponse
from alinea.web.service import Work, Worker
from alinea.web.uploads import receive

router = APIRouter()
_A_FILE = {"description": "The file, with its new breaks.", "content": {"application/*": {}}}


@router.post("/v1/split", response_model=schemas.Paragraphs, responses=schemas.REFUSALS)
async def split(body: schemas.SplitRequest, work: Work) -> Response:
    """Divides plain text into paragraphs. Only white space lies between them."""
    return await _answer(work, body, "paragraphs", lambda s: s.split(body.text, **body.options()))


@router.post("/v1/gaps", response_model=schemas.Gaps, responses=schemas.REFUSALS)
async def gaps(body: schemas.TextRequest, work: Work) -> Response:
    """Every place where a new paragraph could start, with the probability that one does."""
    return await _answer(work, body, "gaps", lambda s: s.gaps(body.text, language=body.language))


@router.post("/v1/review", response_model=schemas.Suggestions, responses=schemas.REFUSALS)
async def review(body: schemas.ReviewRequest, work: Work) -> Response:
    """Where to split a text's paragraphs, and where to join them."""
    return await _answer(
        work,
        body,
        "suggestions",
        lambda s: s.review(body.text, confidence=body.confidence, language=body.language),
    )


@router.post("/v1/file", response_class=Response, responses={200: _A_FILE, **schemas.REFUSALS})
async def split_file(
    form: Annotated[schemas.FileRequest, Form(media_type="multipart/form-data")], work: Work
) -> Response:
    """Divides a file of any supported format, and keeps its formatting."""
    model, options = work.choose(form.model), Options(**form.options())
    settings = Settings(**{each.name: getattr(form, each.name) for each in fields(Settings)})
    upload = await receive(work, form.file, settings, form.format)
    to = choose_format(upload.document, upload.format, form.to, None)

    def divide(segmenter: Segmenter) -> Response:
        breaks = find_breaks(upload.document, segmenter, options)
        return upload.answer(write(upload.document, breaks, upload.format, to, settings))

    return await work.run_model(model, divide, upload.size)


@router.get("/v1/models")
async def models(work: Work) -> schemas.Models:
    """The models that a request can name. The first is the default."""
    return schemas.Models(models=work.models)


@router.get("/health")
async def health() -> schemas.Health:
    """Answers however busy the models are."""
    return schemas.Health()


async def _answer(
    work: Worker, body: schemas.TextRequest, key: str, job: Callable[[Segmenter], object]
) -> Response:
    return await work.run_model(
        body.model, lambda segmenter: JsonResponse({key: job(segmenter)}), len(body.text)
    )
