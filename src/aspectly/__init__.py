"""Aspect-based sentiment analysis that is fast on a plain CPU."""

from aspectly.analyzer import Analyzer
from aspectly.errors import AspectlyError
from aspectly.opinion import Opinion, Span

__all__ = ["Analyzer", "AspectlyError", "Opinion", "Span"]
__version__ = "0.1.0"
