"""Put the server together."""

from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Event

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from aspectly import __version__
from aspectly.analyzer import Analyzer
from aspectly.disk.locks import FolderBusyError
from aspectly.disk.temporary import temporary_folder
from aspectly.errors import InputError
from aspectly.server.guard import Guard, log_failure, refusal, session_cookie
from aspectly.server.projects import project_routes
from aspectly.server.schemas import Refusal
from aspectly.server.shelf import Shelf, default_folder
from aspectly.server.texts import text_routes
from aspectly.server.uploads import Uploads
from aspectly.server.wording import for_page
from aspectly.server.workspaces import ConflictError
from aspectly.settings import Limits

_FILES = Path(__file__).parent / "page_files"
_PAGE_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:"
_REFUSALS = (400, 401, 403, 404, 408, 409, 413, 422, 429)


def _as_refusal(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            problems = (f"{'.'.join(map(str, x['loc']))}: {x['msg']}" for x in error.errors()[:5])
            return HTTPException(422, "; ".join(problems))
        case OSError():
            return HTTPException(409, f"The server's disk refused: {error.strerror or 'an error'}.")
        case ConflictError() | FolderBusyError():
            return HTTPException(409, for_page(error))
    return HTTPException(422, str(error))


async def _refused(request: Request, error: Exception) -> Response:
    return refusal(request.scope, _as_refusal(error))


def _repeat(work: Callable[[], None], stop: Event) -> None:
    while not stop.wait(1):
        try:
            work()
        except Exception as error:
            log_failure(error)


def create_app(
    analyzer: Analyzer,
    token: str | None = None,
    limits: Limits | None = None,
    data: Path | None = None,
) -> FastAPI:
    """The ASGI application. Without a token, it answers only calls to a loopback name.

    `data` is the folder of projects. By default it is in the user's data folder.
    """
    limits, shelf = limits or Limits(), Shelf(data or default_folder())
    # More threads than cores, so that a long request does not hold up the short ones behind it.
    pool, uploads = ThreadPoolExecutor(2 * analyzer.threads), Uploads(analyzer, limits, shelf.find)

    def tidy() -> None:
        for workspace in (*shelf.workspaces, *(job.own for job in uploads.jobs)):
            workspace.tidy()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        stop = Event()
        with temporary_folder() as root, pool, ThreadPoolExecutor(2) as chores, uploads.open(root):
            shelf.open(root)
            for work in (uploads.expire, tidy):
                chores.submit(_repeat, work, stop)
            try:
                yield
            finally:
                stop.set()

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
    for error in (HTTPException, InputError, OSError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error, _refused)
    app.include_router(text_routes(analyzer, pool))
    app.include_router(uploads.router)
    app.include_router(project_routes(shelf, uploads))
    app.mount("/page", StaticFiles(directory=_FILES))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    @app.post("/v1/session", status_code=204)
    async def session(request: Request, response: Response) -> None:
        """Trade the token for a cookie, which lasts until the browser is closed."""
        if token:
            is_secure = request.url.scheme == "https"
            # With no path, it holds for this route's folder, behind a proxy too.
            response.set_cookie(*session_cookie(token), path=None, secure=is_secure, httponly=True)

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        content = (_FILES / "index.html").read_bytes()
        return HTMLResponse(content, headers={"Content-Security-Policy": _PAGE_POLICY})

    return app
