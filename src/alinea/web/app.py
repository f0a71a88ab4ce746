"""Puts the server together."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from alinea.errors import AlineaError
from alinea.segmenter import Segmenter
from alinea.web.api import router as api_routes
from alinea.web.desk import router as desk_routes
from alinea.web.guard import Guard
from alinea.web.limits import Limits
from alinea.web.responses import JsonResponse
from alinea.web.service import Service

STATIC = Path(__file__).parent / "static"


def create_app(
    models: Mapping[str, Segmenter], limits: Limits | None = None, *, loopback: bool = True
) -> FastAPI:
    """The first model is the default. With `loopback`, only a `Host` of this machine is taken."""
    limits = limits or Limits()
    app = FastAPIOffline(
        title="Alinea",
        summary="Puts paragraph breaks where a good writer would. Offsets count code points.",
        version=version("alinea"),
        redoc_url=None,
        # FastAPI's own log records hold the messages of exceptions, which can quote the text.
        telemetry={"logs": False, "auto_configure": False},
        exception_handlers={AlineaError: _refuse, RequestValidationError: _refuse},
    )
    app.state.service = Service(models, limits)
    app.add_middleware(Guard, limits=limits, loopback=loopback)
    app.include_router(api_routes)
    app.include_router(desk_routes, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    return app


async def _refuse(_: Request, error: Exception) -> JsonResponse:
    """One line. FastAPI's own answer would send the whole text back."""
    if isinstance(error, RequestValidationError):
        return JsonResponse({"detail": "; ".join(map(_describe, error.errors()[:3]))}, 422)
    return JsonResponse({"detail": str(error)}, 422)


def _describe(problem: Mapping[str, Any]) -> str:
    field = ".".join(map(str, problem["loc"][1:]))
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON, at character {field}"
    if not field:
        return "the body must be a JSON object, sent with Content-Type: application/json"
    return f"{field}: {problem['msg']}"
