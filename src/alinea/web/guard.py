"""What every request passes through: who may ask, how much, and what a failure gives away."""

import logging
import traceback
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from alinea.web.limits import Limits

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# Swagger UI starts from a script in its page, and draws its icons from data URLs.
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; img-src 'self' data:"

_log = logging.getLogger("alinea.web")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, limits: Limits, loopback: bool) -> None:
        self.app, self.limits, self.loopback = app, limits, loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received, started = 0, False

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self.limits.check_body(received)
            return message

        async def with_policy(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                is_docs = scope["path"] == "/docs"
                headers["Content-Security-Policy"] = _DOCS_POLICY if is_docs else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-cache"
            await send(message)

        try:
            self._admit(Headers(scope=scope))
            return await self.app(scope, counting, with_policy)
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code)
        except Exception as error:
            # An exception's message can quote the text, so the log gets only where it came from.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s in a request:\n%s", type(error).__name__, frames)
            refusal = JSONResponse({"detail": "the server failed; its log says where"}, 500)
        if not started:
            await refusal(scope, receive, with_policy)

    def _admit(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        # Any site can point a name of its own at 127.0.0.1, and then count as the same origin.
        if self.loopback and not is_loopback(_name_in(host)):
            raise HTTPException(403, "this server answers only as localhost")
        if (origin := headers.get("origin")) and origin.lower().partition("://")[2] != host:
            raise HTTPException(403, "this server does not answer the pages of other sites")
        self.limits.check_body(int(headers.get("content-length", 0)))


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
