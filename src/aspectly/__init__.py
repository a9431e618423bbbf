"""Aspect-based sentiment analysis that is fast on a plain CPU."""

import os
from typing import TYPE_CHECKING

from aspectly.analyzer import Analyzer
from aspectly.errors import AspectlyError
from aspectly.opinion import Opinion, Opinions, Span

if TYPE_CHECKING:
    from aspectly.integrations.frames import analyze_frame

__all__ = ["Analyzer", "AspectlyError", "Opinion", "Opinions", "Span", "analyze_frame"]
__version__ = "0.5.0"

# ONNX Runtime starts its telemetry as it is imported, unless this is set. It is set here so that
# it holds whichever module imports it first, and in any worker that unpickles an analyzer.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    # It brings in the whole pipeline, which would double the time that one text takes to start.
    if name == "analyze_frame":
        from aspectly.integrations.frames import analyze_frame

        return analyze_frame
    raise AttributeError(f"module 'aspectly' has no attribute {name!r}")
