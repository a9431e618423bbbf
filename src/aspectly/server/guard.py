"""What every request passes first: who may call, how much it may send, and if there is room."""

import asyncio
import hmac
import html
import logging
import re
import secrets
import traceback
from ipaddress import ip_address

from starlette.datastructures import URL, Headers
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aspectly.server.limits import BODY_BYTES
from aspectly.server.texts import json_response
from aspectly.settings import Limits

UPLOADS = "/v1/uploads"
# A stalled body holds a place in the queue, and keeps the server from stopping.
STALL_SECONDS = 10
_PUBLIC = re.compile(r"/(health|page/[\w./-]+)?")
_RESULT_FILE = re.compile(r"/v1/\w+/[^/]+/files/[^/]+")
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


def is_loopback(host: str | None) -> bool:
    """Whether a host's name or address can only mean this machine."""
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _hostname(host: str) -> str | None:
    try:
        return URL(f"//{host}").hostname
    except ValueError:
        return None


def too_busy(reason: str) -> HTTPException:
    """The refusal that tells a client to come back."""
    return HTTPException(429, reason, {"Retry-After": "1"})


def session_cookie(token: str) -> tuple[str, str]:
    """The name and value that stand for the token in a browser, whose links send no header.

    All ports of a host share their cookies, so each token has a name of its own.
    """
    name, value = (hmac.digest(token.encode(), x, "sha256").hex() for x in (b"name", b"value"))
    return f"aspectly-{name[:8]}", value


def refusal(scope: Scope, error: HTTPException) -> Response:
    """The reason as JSON, or as a small page for a person who followed a link."""
    if "text/html" in Headers(scope=scope).get("accept", ""):
        reason = "This needs the server's token." if error.status_code == 401 else error.detail
        home = "../" * (scope["path"].count("/") - 1) or "."
        response: Response = HTMLResponse(
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>aspectly</title>'
            f'<body style="font:16px system-ui;margin:2rem"><p>{html.escape(reason)}</p>'
            f'<p><a href="{home}">Go to aspectly</a></p></html>',
            error.status_code,
        )
    else:
        response = json_response({"detail": error.detail}, error.status_code)
    response.headers.update(error.headers or {})
    return response


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("latin-1", "replace"), secret.encode())


class Guard:
    """ASGI middleware. It refuses before a body is read, so a refusal costs no memory."""

    def __init__(self, app: ASGIApp, token: str | None, limits: Limits) -> None:
        self._app, self._token, self._limits, self._in_hand = app, token, limits, 0

    def _check_caller(self, scope: Scope, headers: Headers) -> None:
        host, path = headers.get("host", ""), scope["path"]
        # Another site's name that resolves to this machine would make its pages look like ours.
        if not self._token and not is_loopback(_hostname(host)):
            raise HTTPException(403, "Call this server as localhost, or start it with a token.")
        if _PUBLIC.fullmatch(path):
            return
        is_link = scope["method"] == "GET" and _RESULT_FILE.fullmatch(path)
        is_foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        site = headers.get("sec-fetch-site")
        if (site not in ("same-origin", "none") if site else is_foreign) and not is_link:
            raise HTTPException(403, "Pages of other sites may not call this server.")
        if not self._token:
            return
        scheme, _, given = headers.get("authorization", "").partition(" ")
        name, value = session_cookie(self._token)
        has_cookie = not scheme and _is_same(HTTPConnection(scope).cookies.get(name, ""), value)
        if not has_cookie and not (_is_same(given, self._token) and scheme.lower() == "bearer"):
            reason = "Send the server's token as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})

    def _bounded(self, scope: Scope, headers: Headers, receive: Receive) -> Receive:
        is_upload = scope["path"] == UPLOADS
        most, received = self._limits.upload_megabytes * 10**6 if is_upload else BODY_BYTES, 0
        too_large = HTTPException(413, f"The body is over the limit of {most:,} bytes.")
        if int(headers.get("content-length", 0)) > most:
            raise too_large

        is_complete = False

        async def counting() -> Message:
            nonlocal received, is_complete
            try:
                # After the body, a call only waits for the client to leave.
                async with asyncio.timeout(None if is_complete else STALL_SECONDS):
                    message = await receive()
            except TimeoutError:
                reason = f"No more of the body came for {STALL_SECONDS} seconds."
                raise HTTPException(408, reason, {"Connection": "close"}) from None
            is_complete = not message.get("more_body")
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        return counting

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, is_work = Headers(scope=scope), scope["method"] in ("POST", "PUT")
        self._check_caller(scope, headers)
        receive = self._bounded(scope, headers, receive)
        if is_work and self._in_hand >= self._limits.queue:
            raise too_busy(f"{self._limits.queue} requests are waiting, which is the limit.")
        self._in_hand += is_work
        try:
            await self._app(scope, receive, send)
        finally:
            self._in_hand -= is_work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or answer it with the reason why not."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            return await self._serve(scope, receive, marked)
        except HTTPException as error:
            response = refusal(scope, error)
        except Exception as error:
            log_failure(error)
            response = refusal(scope, HTTPException(500, "The server failed on this request."))
        return await response(scope, receive, marked)


def log_failure(error: Exception) -> None:
    """Log where it happened, but not its message, which may quote a review."""
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("uvicorn.error").error("%s\n%s", type(error).__name__, place)
