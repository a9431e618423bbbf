"""Open a run folder, with no model."""

from pathlib import Path

from aspectly.disk.locks import locked
from aspectly.disk.staging import finish_swap, has_unfinished_swap
from aspectly.runs.languages import with_languages
from aspectly.runs.manifest import FORMAT_VERSION, read_manifest
from aspectly.runs.run import Run
from aspectly.selection.status import before_counting
from aspectly.store.database import Database, identifier
from aspectly.store.files import open_table
from aspectly.store.schema import OPINIONS, REVIEW_INPUT, REVIEWS


def mend(folder: Path) -> None:
    """Finish the work of a process that was killed while it swapped a folder's files."""
    if has_unfinished_swap(folder):
        with locked(folder):
            finish_swap(folder)


def open_run(database: Database, folder: Path) -> Run:
    """Open the run in a folder of any format, with all its rows selected.

    Raises:
        InputError: The folder holds no run, or a damaged one.
    """
    record = read_manifest(folder)
    if record.pop("format_version") < FORMAT_VERSION:
        from aspectly.runs.importer import import_run

        run = import_run(database, folder, record)
    else:
        reviews, opinions = (open_table(database, folder, one) for one in (REVIEWS, OPINIONS))
        run = Run(reviews, opinions, record["columns"], record)
    # A folder that holds only some of a run's rows stays filtered, whatever is asked of it later.
    earlier = run.record.get("rows_where", [])
    columns = ", ".join(map(identifier, REVIEW_INPUT))
    reviews = database.view("reviews", f"SELECT {columns}, true AS selected FROM {run.reviews}")
    record = run.record | {"where": earlier, "rows_where": earlier}
    reviews = with_languages(database, before_counting(database, reviews))
    return Run(reviews, run.opinions, run.columns, record)
