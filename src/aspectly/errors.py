"""Errors that the user can put right. The command line prints them and exits with status 2."""

import re
from collections.abc import Callable
from importlib.util import find_spec

from aspectly.opinion import Span

# A quoted name is the user's own, and may look like an option.
_OPTION = re.compile(r"(?<!\w)'[^']*'|(?<!\S)--([a-z][a-z-]+)(?: (dmy|mdy|ymd|'')(?!\w))?")


class AspectlyError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(AspectlyError, ValueError):
    """A file, column, term or option cannot be used."""


class ModelError(AspectlyError):
    """A model folder is missing, damaged or of another kind."""


class MissingExtraError(AspectlyError, ImportError):
    """An optional part of aspectly is not installed."""


def require_extra(extra: str, *modules: str) -> None:
    """Name the extra to install when one of its modules is absent."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"This needs the '{extra}' extra ({module} is not installed). "
                f'Run: pip install "aspectly[{extra}]"'
            )


def reworded(message: str, rename: Callable[[str, str | None], str]) -> str:
    """A message for another interface. `rename` is given each option in it, and its value."""
    return _OPTION.sub(lambda found: rename(*found.groups()) if found[1] else found[0], message)


def no_word_in(aspect: Span) -> InputError:
    """The error for an aspect that is only space, markup or emoji."""
    return InputError(f"{aspect.text!r} at {aspect.offsets} holds no word to classify.")
