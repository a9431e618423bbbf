"""Analyse a pandas or Polars frame, and get frames back."""

import html
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

import narwhals

from aspectly.analyzer import Analyzer
from aspectly.disk.temporary import temporary_folder
from aspectly.errors import InputError, reworded
from aspectly.insights.comparing import compare
from aspectly.insights.sides import choose_sides
from aspectly.prediction.workers import Workers
from aspectly.progress import messages
from aspectly.reading.corpus import Corpus, Source
from aspectly.reading.roles import Choices
from aspectly.reading.table import Table, cell_text
from aspectly.reading.values import DateOrder
from aspectly.runs.analysis import analyze_run, load_corpus
from aspectly.runs.summary import Summary, summarise
from aspectly.runs.topic_choice import TopicSettings
from aspectly.store.database import Database
from aspectly.topics.file import topics_yaml
from aspectly.writing.columns import Export, distinct_names
from aspectly.writing.exports import ADDED_COLUMNS
from aspectly.writing.figure_tables import contrast_export

Names = str | Sequence[str]
_TYPES: dict[type, Any] = {
    str: narwhals.String,
    int: narwhals.Int64,
    float: narwhals.Float64,
    bool: narwhals.Boolean,
}
_REPHRASED = {"repeat it for several": "a list for several", " (see --encoding)": ""}


@dataclass(frozen=True, repr=False)
class Results:
    """The tables of `aspectly analyze`, as frames. A notebook shows the report."""

    opinions: Any
    reviews: Any
    review_issues: Any
    issues: Any
    review_topics: Any
    topics: Any
    groups: Any
    periods: Any
    changes: Any
    _summary: Summary

    def compare(self, *values: object, by: str | None = None, split: object = None) -> Any:
        """A frame of the issues that grew, shrank or appeared, as `aspectly compare` finds them.

        Args:
            values: Two periods, or none for the last two. With `by`, one or two of its values.
            by: One of the columns that the analysis was grouped by.
            split: A date, to compare the time before it with the rest.

        Raises:
            InputError: These do not give two distinct sides that have reviews.
        """
        counted = self._summary.issues.or_topics(self._summary.figures).counted
        day = None if split is None else str(split)[:10]
        try:
            contrast = compare(counted, choose_sides(counted, list(map(str, values)), by, day))
        except InputError as error:
            raise InputError(_in_arguments(str(error))) from None
        with temporary_folder() as scratch, closing(Database(scratch)) as database:
            like = narwhals.from_native(self.issues, eager_only=True)
            return _frame(like, database, contrast_export(database, contrast)).to_native()

    def save_report(self, path: str | PathLike[str]) -> None:
        """Write the report."""
        Path(path).write_text(self._summary.html(), "utf-8", newline="")

    def save_topics(self, path: str | PathLike[str]) -> None:
        """Write a new topics file, to edit and pass back as `topics`."""
        with Path(path).open("x", encoding="utf-8", newline="") as file:
            file.write(topics_yaml(self._summary.topics))

    def __repr__(self) -> str:
        return f"<Results: {len(self.opinions):,} opinions in {len(self.reviews):,} rows>"

    def _repr_html_(self) -> str:
        return (
            '<iframe title="aspectly report" sandbox="allow-scripts allow-downloads" width="100%" '
            f'height="800" style="border:0" srcdoc="{html.escape(self._summary.html())}"></iframe>'
        )


def _listed(names: Names) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else list(map(str, names))


def _in_arguments(message: str) -> str:
    def argument(option: str, value: str | None) -> str:
        return f"`{option.replace('-', '_')}=" + (f'"{value}"`' if value else "`")

    for words, own in _REPHRASED.items():
        message = message.replace(words, own)
    return reworded(message, argument)


def _table(frame: narwhals.DataFrame[Any]) -> Table:
    def cells(column: narwhals.Series[Any]) -> Iterator[str]:
        # pandas turns whole numbers into floats as soon as one is missing.
        for value, is_missing in zip(column.to_list(), column.is_null().to_list(), strict=True):
            is_whole = isinstance(value, float) and value.is_integer()
            yield "" if is_missing else cell_text(int(value) if is_whole else value)

    def rows() -> Iterator[list[str]]:
        for start in range(0, len(frame), 2000):
            columns = frame[start : start + 2000].iter_columns()
            yield from map(list, zip(*map(cells, columns), strict=True))

    return Table(Path("the frame"), list(map(str, frame.columns)), rows)


def _frame(
    like: narwhals.DataFrame[Any], database: Database, export: Export
) -> narwhals.DataFrame[Any]:
    columns, rows = export.columns, database.rows(export.query())

    def series(at: int, name: str) -> narwhals.Series[Any]:
        values, kind = [row[at] for row in rows], columns[at].kind
        if like.implementation.is_pandas() and (kind is str or (kind is int and None in values)):
            # pandas keeps a missing value only in its nullable types.
            pandas = like.implementation.to_native_namespace()
            made = pandas.Series(values, name=name, dtype="string" if kind is str else "Int64")
            return cast(narwhals.Series[Any], narwhals.from_native(made, series_only=True))
        return narwhals.new_series(name, values, _TYPES[kind], backend=like.implementation)

    names = distinct_names([column.name for column in columns])
    named = {name: series(at, name) for at, name in enumerate(names)}
    return narwhals.from_dict(named, backend=like.implementation)


def analyze_frame(
    frame: Any,
    text: Names = (),
    *,
    likes: Names = (),
    dislikes: Names = (),
    id: str | None = None,  # noqa: A002 (the command's option has this name)
    rating: str | None = None,
    date: str | None = None,
    by: Names = (),
    date_order: DateOrder | None = None,
    aspects: Names = (),
    topics: str | PathLike[str] | None = None,
    analyzer: Analyzer | None = None,
) -> Results:
    """Do for a data frame what `aspectly analyze` does for a file.

    Args:
        frame: A pandas or Polars frame, with a review in each row.
        text: The text columns. Like the other columns, they are recognised if not given.
        likes: Text columns of what people like.
        dislikes: Text columns of what they dislike.
        id: The column that identifies a review. "" is none.
        rating: The column of stars or scores. "" is none.
        date: The column of dates. "" is none.
        by: The columns whose groups to compare.
        date_order: `dmy` or `mdy`, to read 03/04/2025.
        aspects: Judge these, and extract nothing.
        topics: A topics file to keep to.
        analyzer: `None` is the default one.

    Returns:
        The tables, as frames of the same library. Their `row` is a position in `frame`.

    Raises:
        AspectlyError: A column or the topics file cannot be used, or a model cannot be loaded.
    """
    wrapped = narwhals.from_native(frame, eager_only=True)
    texts = (_listed(text), _listed(likes), _listed(dislikes))
    choices = Choices(*texts, id, rating, date, _listed(by), date_order)
    try:
        source = Source.of(_table(wrapped), choices)
    except InputError as error:
        raise InputError(_in_arguments(str(error))) from None
    source = replace(source, notes=list(map(_in_arguments, source.notes)))
    messages.print(source.description())
    settings = TopicSettings.of(None if topics is None else Path(topics))
    workers, corpus = Workers(analyzer or Analyzer(), _listed(aspects) or None), Corpus([source])
    with temporary_folder() as scratch, closing(Database(scratch)) as database:
        run = analyze_run(database, load_corpus(database, corpus), workers, scratch)
        summary, exports = summarise(database, run, settings, scratch)
        exports["reviews"] = exports["reviews"]._replace(columns=ADDED_COLUMNS)
        tables = {name: _frame(wrapped, database, export) for name, export in exports.items()}
    added = tables["reviews"].drop("aspectly_source")
    tables["reviews"] = wrapped.with_columns(*added.iter_columns())
    return Results(**{name: table.to_native() for name, table in tables.items()}, _summary=summary)
