"""Redraw stored runs: other topics or groups, a filter, or several runs as one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.progress import messages
from aspectly.reading.corpus import Columns, Source, check_rating_scales, group_names
from aspectly.review import Review
from aspectly.runs.filters import row_filter
from aspectly.runs.folder import TOPICS, RunFolder
from aspectly.runs.journal import journal_in
from aspectly.runs.stored import StoredRun
from aspectly.runs.summary import Run, Summary, TopicSettings


def _identity(review: Review) -> tuple[str, int]:
    return review.id, hash(tuple(one.text for one in review.texts))


def _superseded(earlier: set[tuple[str, int]], later: set[tuple[str, int]]) -> set[tuple[str, int]]:
    """Those whose id is in the later run. If ids name products, or number rows, the text counts."""
    same, later_ids = earlier & later, {one for one, _ in later}
    shared = {one for one in earlier if one[0] in later_ids}
    is_numbering = 2 * len(same) < len(shared) and all(one.isdigit() for one, _ in shared)
    is_repeated = len(later_ids) < len(later) or len(dict(shared)) < len(shared)
    if shared == same or not (is_numbering or is_repeated):
        return shared
    messages.print(f"{len(shared - same):,} reviews share an id but not a text, and each counts.")
    return same


def _outdated(runs: Iterable[Iterable[Review]]) -> list[set[tuple[str, int]]]:
    """For each run, its reviews that a later run has too."""
    known = [{_identity(one) for one in run if one.id and one.texts} for run in runs]
    return [
        {one for later in known[at + 1 :] for one in _superseded(earlier, later)}
        for at, earlier in enumerate(known)
    ]


class _Combination:
    """Stored runs as one stream. With `keeps_all`, rows outside the filter stay, unselected."""

    def __init__(
        self,
        runs: Sequence[StoredRun],
        changes: dict[str, Any],
        where: Sequence[str],
        keeps_all: bool,
    ) -> None:
        self._runs, self._where, self._keeps_all = runs, where, keeps_all
        self._sources = [run.sources(changes) for run in runs]
        # A name leads a row to its columns' roles, and two runs may have read files of one name.
        known: dict[str, Source] = {}
        for number, named in enumerate(self._sources, start=1):
            for name, source in named.items():
                if known.setdefault(name, source).record() != source.record():
                    named[name] = replace(source, name=f"{name} (run {number})")
        self._filters = [row_filter(named.values(), where) for named in self._sources]
        self.sources = [source for named in self._sources for source in named.values()]
        check_rating_scales(self.sources)
        self.columns, self._outdated = (
            Columns(run.columns for run in runs),
            [set[tuple[str, int]]()],
        )
        if len(runs) > 1:
            self._outdated = _outdated(map(StoredRun.reviews, runs, self._sources))

    def _marked(self, at: int) -> Iterator[Review]:
        for review in self._runs[at].reviews(self._sources[at]):
            review.selected = self._filters[at](review)
            if review.status == "ok" and _identity(review) in self._outdated[at]:
                review.status = "superseded"
            yield review

    def reviews(self) -> Iterator[Review]:
        last, is_empty = -1, True
        for at, run in enumerate(self._runs):
            first = last + 1
            for review in self.columns.widen(self._marked(at), run.columns):
                review.row = last = first + review.row
                is_empty &= not review.selected
                if review.selected or self._keeps_all:
                    yield review
        if is_empty:
            raise InputError(f"No row matches --where {' '.join(self._where)}.")


def _combined(
    runs: Sequence[StoredRun], changes: dict[str, Any], where: Sequence[str], keeps_all: bool
) -> Run:
    combination = _Combination(runs, changes, where, keeps_all)
    sources = combination.sources
    for note in dict.fromkeys(note for source in sources for note in source.notes):
        messages.print(f"Note: {note}.")
    # A folder that holds only some of a run's rows stays filtered, whatever is asked of it later.
    earlier = [one for run in runs for one in run.record.get("rows_where", ())]
    record = {
        **runs[-1].record,
        "inputs": [source.record() for source in sources],
        "where": list(dict.fromkeys([*earlier, *where])),
        "rows_where": earlier if keeps_all else [*earlier, *where],
    }
    return Run(combination.reviews, combination.columns.names, group_names(sources), record)


def redraw(
    paths: Sequence[Path],
    output: Path | None,
    topics: TopicSettings,
    changes: dict[str, Any],
    where: Sequence[str] = (),
    table_format: str | None = None,
) -> tuple[RunFolder, Summary]:
    """Write the topics, tables and report again. `changes` are fields of `Choices`."""
    runs = [StoredRun(path) for path in {path.resolve(): path for path in paths}.values()]
    is_in_place = output is None or output.resolve() in (run.path.resolve() for run in runs)
    if is_in_place and (len(runs) > 1 or table_format not in (None, runs[0].format)):
        raise InputError("To combine runs or change the format, give a new folder with -o.")
    folder = RunFolder(output or runs[0].path, table_format or runs[0].format, is_in_place)
    folder.check()
    own = [folder, *(replace(folder, path=run.path) for run in runs)]
    stored = [x for one in own if (x := one.edited_topics())]
    stored += [path for run in reversed(runs) if (path := run.path / TOPICS).exists()]
    topics = topics.or_from(stored[0] if stored else None)
    with journal_in(folder.path):
        return folder, folder.write(_combined(runs, changes, where, is_in_place), topics)
