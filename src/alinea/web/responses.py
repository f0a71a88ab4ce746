"""Results as HTTP responses."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi.responses import JSONResponse, Response

from alinea.formats.pipeline import Output


def as_json(content: object) -> bytes:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_as_dict)
    # Half a surrogate pair can come from a JSON escape, and goes back to being one.
    return text.encode(errors="backslashreplace")


def _as_dict(record: Any) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


class JsonResponse(JSONResponse):
    """Takes dataclasses too. Make a long one in a lane, where it holds up no other request."""

    def render(self, content: object) -> bytes:
        return as_json(content)


def attachment(output: Output, name: Path) -> Response:
    """Never `text/html`, which a browser would run."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name.name, safe='')}",
        "Alinea-Breaks-Added": str(output.added),
    }
    media_type = "application/json" if output.format == "json" else "application/octet-stream"
    return Response(output.data, headers=headers, media_type=media_type)
