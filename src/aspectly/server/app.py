"""Put the server together."""

from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from aspectly import __version__
from aspectly.analyzer import Analyzer
from aspectly.errors import InputError
from aspectly.server.guard import Guard
from aspectly.server.schemas import Refusal
from aspectly.server.texts import json_response, text_routes
from aspectly.server.uploads import Uploads
from aspectly.settings import Limits

_FILES = Path(__file__).parent / "page_files"
_PAGE_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:"
_REFUSALS = (400, 401, 403, 404, 408, 409, 413, 422, 429)


async def _refused(_: Request, error: Exception) -> Response:
    reason = str(error)
    if isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, x['loc']))}: {x['msg']}" for x in error.errors()[:5])
        reason = "; ".join(problems)
    return json_response({"detail": reason}, 422)


def create_app(
    analyzer: Analyzer, token: str | None = None, limits: Limits | None = None
) -> FastAPI:
    """The ASGI application. Without a token, it answers only calls to a loopback name."""
    limits = limits or Limits()
    # More threads than cores, so that a long request does not hold up the short ones behind it.
    pool, uploads = ThreadPoolExecutor(2 * analyzer.threads), Uploads(analyzer, limits)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with pool:
            async with uploads.open():
                yield

    app = FastAPI(
        title="aspectly",
        version=__version__,
        lifespan=lifespan,
        # These two pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # A trace would hold an upload's secret path, and a logged error may quote a review.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={status: {"model": Refusal} for status in _REFUSALS},
    )
    app.add_middleware(Guard, token=token, limits=limits)
    for error in (InputError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error, _refused)
    app.include_router(text_routes(analyzer, pool))
    app.include_router(uploads.router)
    app.mount("/page", StaticFiles(directory=_FILES))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        content = (_FILES / "index.html").read_bytes()
        return HTMLResponse(content, headers={"Content-Security-Policy": _PAGE_POLICY})

    return app
