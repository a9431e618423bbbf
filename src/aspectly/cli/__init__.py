"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import atexit
import gc
import os
from typing import Any

import click

from aspectly import __version__
from aspectly.cli.analyze import analyze
from aspectly.cli.compare import compare
from aspectly.cli.evaluate import evaluate
from aspectly.cli.report import report
from aspectly.cli.serve import serve
from aspectly.cli.text import text
from aspectly.cli.train import train
from aspectly.disk.signals import exit_on_signals
from aspectly.errors import AspectlyError


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with exit_on_signals():
                return super().invoke(ctx)
        except AspectlyError as error:
            raise _BadInput(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[analyze, report, compare, text, evaluate, train, serve],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="aspectly")
@click.pass_context
def main(context: click.Context) -> None:
    """Find what reviews praise and criticise, aspect by aspect, offline on a CPU."""
    # Python would spend a tenth of a second looking for garbage as it exits.
    atexit.register(gc.freeze)
    # These make many objects and few cycles. Looking for them would take a twentieth of the time.
    if context.invoked_subcommand in ("analyze", "report", "compare", "text"):
        gc.set_threshold(50_000)
    # NumPy's idle threads would spin for a while after each product, on cores that have work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
