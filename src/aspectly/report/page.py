"""Put the report together."""

import base64
import hashlib
import json
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from aspectly.insights.changes import Change
from aspectly.insights.citing import Cited, cite_change
from aspectly.insights.figures import Figures
from aspectly.insights.findings import latest_changes, no_change
from aspectly.insights.issue_figures import IssueFigures
from aspectly.insights.ratings import FEWEST_COMPLAINTS
from aspectly.insights.wording import change_dates, counted, percent, rating_gap
from aspectly.issues.discovery import FEWEST_REVIEWS
from aspectly.report.about import About
from aspectly.report.chart_data import chart_data
from aspectly.report.quotes import Quotes
from aspectly.text.language_names import language_name
from aspectly.topics.topics import Topics

_FILES = Path(__file__).parent / "page_files"
# They run as one script, in this order.
_SCRIPTS = (
    "common address statistics search reviews quotes sharing charts gaps groups time compare "
    "issues check start"
).split()


def _packed(content: bytes, effort: int) -> Markup:
    return Markup(base64.b64encode(zlib.compress(content, effort)).decode())


def _allowed(script: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'"


def _place_of(figures: Figures, change: Change) -> str:
    """Where a change is drawn: a close-up, or else the history of its issue or topic."""
    name, noun = figures.labels[change.label], figures.counted.labels.column
    if figures.timeline and figures.timeline.is_brief(change):
        side = "praise" if change.is_praise else "complaints"
        return f"spike:{noun}:{name}:{side}:{change.start}"
    return "topic-history" if noun == "topic" else f"history:{name}"


@cache
def _fixed_parts() -> dict[str, object]:
    plotly = (files("plotly") / "package_data/plotly.min.js").read_bytes()
    script = "\n".join((_FILES / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    style = "\n".join((_FILES / name).read_text("utf-8") for name in ("style.css", "print.css"))
    return {
        "plotly": _packed(plotly, 1),
        "script": Markup(script),
        "style": Markup(style),
        # The page may run these two scripts and nothing else, whatever a review holds.
        "allowed_scripts": Markup(f"{_allowed(script.encode())} {_allowed(plotly)}"),
    }


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FILES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "rating_gap": rating_gap,
        "counted": counted,
        "change_dates": change_dates,
        "language_name": language_name,
        "grouped": "{:,}".format,
        "score": "{:+z.0f}".format,
    }
    environment.globals |= {
        "latest_changes": latest_changes,
        "no_change": no_change,
        "place_of": _place_of,
    }
    return environment


def prepare_report() -> None:
    """Do ahead what is the same in every report."""
    _fixed_parts()
    for name in _templates().list_templates(["html"]):
        _templates().get_template(name)


def render_report(
    about: About,
    topics: Topics,
    figures: Figures,
    issues: IssueFigures,
    quotes: Quotes,
    summary: Cited,
) -> str:
    """The whole file. Its data is compressed, and unpacked after the first screen shows."""
    data = chart_data(figures, issues) | {
        "unit": about.unit,
        "sampled": quotes.is_sampled,
        "questions": quotes.questions,
        "draw": zlib.crc32(quotes.data),
    }
    return (
        _templates()
        .get_template("report.html")
        .render(
            **_fixed_parts(),
            cited_change=lambda change, query: Cited(cite_change(change, about.unit, query)),
            about=about,
            summary=summary,
            issues=issues,
            topics=topics,
            figures=figures,
            quotes=quotes,
            fewest_reviews=FEWEST_REVIEWS,
            fewest_complaints=FEWEST_COMPLAINTS,
            chart_data=_packed(json.dumps(data, allow_nan=False).encode(), 3),
            quote_data=_packed(quotes.data, 3),
        )
        # HTML would drop it from a column's name, by which the script finds that column's controls.
        .replace("\r", "&#13;")
    )
