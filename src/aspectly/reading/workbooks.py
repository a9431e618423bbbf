"""The cells of Excel and OpenDocument workbooks, as text."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from aspectly.disk.limits import check_sheet_size, check_unpacked
from aspectly.errors import InputError
from aspectly.reading.sheet_details import SheetDetails, ods_details, xlsx_details
from aspectly.reading.table import UNSAVED_FORMULA, Carried, cell_text

_DAMAGE = (
    *(CalamineError, BadZipFile, ExpatError, zlib.error),
    *(OSError, EOFError, ValueError, SyntaxError, RuntimeError, StopIteration, OverflowError),
)


def _shown(value: object, digits: int) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        value = int(Decimal(repr(value)))
    return str(value).zfill(digits) if type(value) is int else cell_text(value)


class Workbook:
    """An xlsx, xls or ods file. A sheet is held in memory while it is read.

    Attributes:
        titles: The names of the sheets that hold cells.
        hidden: Those of them that a spreadsheet does not show.

    Raises:
        InputError: The file is damaged, has a password, or is past a limit.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._details = path, dict[str, SheetDetails]()
        self._is_xlsx = self._is_ods = False
        with self._explained():
            if is_zipfile(path):
                with ZipFile(path) as archive:
                    check_unpacked(path, sum(member.file_size for member in archive.infolist()))
                    self._is_ods = "content.xml" in archive.namelist()
                    self._is_xlsx = not self._is_ods
                    # calamine loads all of an ods file's sheets as it opens it.
                    for title, details in ods_details(archive).items() if self._is_ods else ():
                        self._keep(title, details)
        with self._opened() as book:
            sheets = [x for x in book.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet]
        self.titles = [one.name for one in sheets]
        self.hidden = [one.name for one in sheets if one.visible != SheetVisibleEnum.Visible]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except BaseException as error:
            # A panic in calamine is no `Exception`, and its class cannot be imported.
            if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
                raise
            cause = getattr(error, "strerror", None) or (
                "it is damaged, has a password, or is another kind of file under this name"
            )
            raise InputError(f"Cannot read {self._path} as an Excel workbook: {cause}.") from error

    @contextmanager
    def _opened(self) -> Iterator[CalamineWorkbook]:
        # Given a file and not a path, calamine goes by the content and not the ending.
        with (
            self._explained(),
            self._path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            yield book

    def _keep(self, title: str, details: SheetDetails) -> None:
        check_sheet_size(self._path, title, details.height, details.width)
        check_unpacked(self._path, details.characters)
        self._details[title] = details

    def _sheet_details(self, title: str) -> SheetDetails:
        if self._is_xlsx and title not in self._details:
            with ZipFile(self._path) as archive:
                self._keep(title, xlsx_details(archive, title))
        return self._details.get(title, SheetDetails())

    def width(self, title: str) -> int:
        """The number of a sheet's columns, up to the last that holds anything."""
        with self._explained():
            return self._sheet_details(title).width or max(map(len, self.rows(title)), default=0)

    def rows(self, title: str) -> Iterator[list[str]]:
        """A sheet's rows that hold anything, each up to its last filled cell.

        A cell that is merged down a column holds for each of its rows.
        """
        with self._opened() as book:
            details = self._sheet_details(title)
            sheet = book.get_sheet_by_name(title, load_merged_cells=not self._is_ods)
            merges, unsaved = defaultdict(list), defaultdict(list)
            for (top, left), (bottom, _) in (
                details.merges if self._is_ods else sheet.merged_cell_ranges
            ):
                merges[top].append((left, bottom))
            for number, column in details.unsaved:
                unsaved[number].append(column)
            carried: dict[int, tuple[str, int]] = {}
            for number, values in enumerate(_from_corner(sheet, details.height)):
                row = {
                    column: _shown(value, details.digits.get((number, column), 0))
                    for column, value in values
                }
                row |= dict.fromkeys(unsaved.get(number, ()), UNSAVED_FORMULA)
                if not any(map(str.strip, row.values())):
                    continue
                carried = {left: held for left, held in carried.items() if held[1] >= number}
                row |= {left: Carried(cell) for left, (cell, _) in carried.items()}
                carried |= {
                    left: (row[left], end) for left, end in merges.get(number, ()) if left in row
                }
                yield [row.get(column, "") for column in range(max(row) + 1)]


def _from_corner(sheet: CalamineSheet, height: int) -> Iterator[list[tuple[int, object]]]:
    """Each row's filled cells by column, from the sheet's first row to `height` at least."""
    left, count = (sheet.start or (0, 0))[1], 0
    # calamine starts at the first row, but at the first column that has a value.
    for values in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
        count += 1
        yield [(column, value) for column, value in enumerate(values, left) if value != ""]
    yield from ([] for _ in range(count, height))
