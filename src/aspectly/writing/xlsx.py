"""Write an export as an Excel workbook, or refuse what Excel cannot hold."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from aspectly.errors import InputError
from aspectly.store.database import Database, literal
from aspectly.writing.columns import Export

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767


def _utf16_units(text: str) -> str:
    return rf"length(regexp_replace({text}, '[\x{{10000}}-\x{{10ffff}}]', '..', 'g'))"


def check_fits_excel(database: Database, export: Export) -> None:
    """Refuse a table that Excel would cut short.

    Raises:
        InputError: It has too many columns, or too long a cell.
    """
    if len(export.columns) > MOST_COLUMNS:
        raise InputError(
            f"Excel holds {MOST_COLUMNS:,} columns, and the results have "
            f"{len(export.columns):,}. Choose another --format."
        )
    texts = ", ".join(f"c{at}" for at, one in enumerate(export.columns) if one.kind is str)
    longest_name = literal(max((one.name for one in export.columns), key=len))
    cells = (
        f"SELECT unnest([{texts}]) AS cell FROM ({export.query()}) UNION ALL SELECT {longest_name}"
    )
    units = f"if(strlen(cell) > {LONGEST_CELL}, {_utf16_units('cell')}, 0)"
    if database.value(f"SELECT max({units}) FROM ({cells})") > LONGEST_CELL:
        raise InputError(
            f"Excel holds {LONGEST_CELL:,} characters in a cell, and an emoji counts as two. "
            "Choose another --format."
        )


def _write_row(sheet: Any, line: int, row: Sequence[object]) -> None:
    for column, value in enumerate(row):
        if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would put such a text into the sheet as XML.
            sheet.write_rich_string(line, column, value[:1], value[1:2], value[2:])
        elif value not in (None, ""):
            (sheet.write_string if isinstance(value, str) else sheet.write)(line, column, value)


def write_xlsx(database: Database, export: Export, path: Path) -> None:
    """Write text as text cells. After Excel's last row, go on in a further sheet."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    check_fits_excel(database, export)
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    # A fixed time, so that the same results are the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})

    def new_sheet(name: str) -> Any:
        sheet = book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        _write_row(sheet, 0, [column.name for column in export.columns])
        return sheet

    try:
        with book:
            sheet = new_sheet(path.stem)
            for number, row in enumerate(database.stream(export.query())):
                page, line = divmod(number, MOST_ROWS - 1)
                if page and not line:
                    sheet = new_sheet(f"{path.stem} {page + 1}")
                _write_row(sheet, line + 1, row)
    except FileCreateError as error:
        raise error.args[0] from error
