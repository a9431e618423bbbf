"""`aspectly serve`."""

import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import analyzer_options
from aspectly.errors import InputError
from aspectly.settings import Limits

_SHORTEST_TOKEN = 16
# A client that trickles, or never reads, must not outlast Kubernetes' 30 seconds.
_GRACE_SECONDS = 25
_COUNT = click.IntRange(1)


def _limit(name: str, kind: Any, text: str) -> Callable[[Any], Any]:
    option, default = f"--{name.replace('_', '-')}", getattr(Limits, name)
    return click.option(
        option, type=kind, default=default, show_default=True, metavar="N", help=text
    )


@click.command(short_help="Serve an HTTP API, and a page to drop files on.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Any but this machine's own needs --token.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", show_default=True)
@click.option("--token", envvar="ASPECTLY_TOKEN", show_envvar=True, help="What callers must send.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where projects are kept. Default: in your data folder.",
)
@_limit("queue", _COUNT, "Requests that may wait. More get status 429.")
@_limit("upload_megabytes", _COUNT, "The largest upload.")
@_limit("uploads", _COUNT, "How many unfinished uploads are held at once.")
@_limit("keep_minutes", click.FloatRange(0), "How long an idle upload is kept.")
@analyzer_options
def serve(host: str, port: int, token: str | None, data: Path | None, **options: Any) -> None:
    """Serve the API, and a page to try texts and drop files on. Needs the serve extra."""
    from aspectly.server.app import create_app
    from aspectly.server.guard import is_loopback

    if not is_loopback(host) and len(token or "") < _SHORTEST_TOKEN:
        raise InputError(
            f"Other machines can reach {host!r}. Set ASPECTLY_TOKEN, or --token, to a secret of "
            f"at least {_SHORTEST_TOKEN} characters."
        )
    import uvicorn

    limits = Limits(**{name: options.pop(name) for name in vars(Limits())})
    app = create_app(Analyzer(**options), token, limits, data)
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {shown}:{port}: {error.strerror}.") from error
    click.echo(f"Serving on http://{shown}:{listener.getsockname()[1]}", err=True)
    # The access log would hold the links to users' results.
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS
    )
    # Uvicorn shuts down in order, and so deletes the uploads, only on SIGINT and SIGTERM.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    uvicorn.Server(config).run([listener])
