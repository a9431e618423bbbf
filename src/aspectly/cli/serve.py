"""`aspectly serve`."""

import socket
from typing import Any

import click

from aspectly.analyzer import Analyzer
from aspectly.cli.options import analyzer_options
from aspectly.errors import InputError

_SHORTEST_TOKEN = 16
_COUNT = click.IntRange(1)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", show_default=True)
@click.option("--token", envvar="ASPECTLY_TOKEN", show_envvar=True, help="What callers must send.")
@click.option("--queue", type=_COUNT, metavar="N", help="Requests in hand before 429.")
@click.option("--upload-megabytes", type=_COUNT, metavar="N", help="The largest upload.")
@click.option("--uploads", type=_COUNT, metavar="N", help="How many uploads are held at once.")
@click.option("--keep-minutes", type=click.FloatRange(0), metavar="N", help="How long they are.")
@analyzer_options
def serve(host: str, port: int, token: str | None, **options: Any) -> None:
    """Serve the API, and a page to try texts and drop files on. Needs the serve extra."""
    from aspectly.server.app import create_app
    from aspectly.server.guard import is_loopback
    from aspectly.server.limits import Limits

    if not is_loopback(host) and len(token or "") < _SHORTEST_TOKEN:
        raise InputError(
            f"Other machines can reach {host!r}. Set ASPECTLY_TOKEN, or --token, to a secret of "
            f"at least {_SHORTEST_TOKEN} characters."
        )
    import uvicorn

    chosen = {name: options.pop(name) for name in vars(Limits())}
    limits = Limits(**{name: value for name, value in chosen.items() if value is not None})
    app = create_app(Analyzer(**options), token, limits)
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {shown}:{port}: {error.strerror}.") from error
    click.echo(f"Serving on http://{shown}:{listener.getsockname()[1]}", err=True)
    # The access log would hold the links to users' results.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])
