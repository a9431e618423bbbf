"""What a sheet's XML holds and calamine does not tell, or tells only once memory is full."""

import posixpath
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol
from xml.etree.ElementTree import Element, fromstring
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

Position = tuple[int, int]
_ZEROS = re.compile("00+")
_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d+)")


@dataclass
class SheetDetails:
    """Facts about a sheet's cells, by row and column from 0.

    Attributes:
        height: The rows up to the last that has a value.
        width: The columns up to the last that has a value.
        characters: The length of all its text, once what the file shares or repeats is copied.
        merges: The corners of its merged cells, in an ods file.
        digits: The length to which a number is padded. An id such as 007 is often 7 shown as 000.
        unsaved: The formulas that have no saved value.
    """

    height: int = 0
    width: int = 0
    characters: int = 0
    merges: list[tuple[Position, Position]] = field(default_factory=list)
    digits: dict[Position, int] = field(default_factory=dict)
    unsaved: set[Position] = field(default_factory=set)


def _elements(archive: ZipFile, name: str, path: str) -> list[Element]:
    """Strict and usual workbooks differ in their namespaces, so `path` matches any."""
    return fromstring(archive.read(name)).findall(path) if name in archive.namelist() else []


def _padded_styles(archive: ZipFile, name: str) -> dict[str, int]:
    codes = {
        one.get("numFmtId"): one.get("formatCode", "")
        for one in _elements(archive, name, "{*}numFmts/{*}numFmt")
    }
    formats = (codes.get(x.get("numFmtId"), "") for x in _elements(archive, name, "{*}cellXfs/*"))
    return {str(style): len(code) for style, code in enumerate(formats) if _ZEROS.fullmatch(code)}


def _targets(archive: ZipFile, part: str) -> list[tuple[Element, str]]:
    """Each relation of a part of the package, and the name of the part that it points to."""
    folder, name = posixpath.split(part)
    relations = _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"), "*")
    paths = (posixpath.join("/", folder, one.get("Target", "")) for one in relations)
    return list(zip(relations, (posixpath.normpath(x).lstrip("/") for x in paths), strict=True))


def _part_of_type(targets: list[tuple[Element, str]], kind: str, usual: str) -> str:
    return next((part for one, part in targets if one.get("Type", "").endswith(kind)), usual)


class _Scanner(Protocol):
    def start(self, name: str, attributes: dict[str, str]) -> None: ...

    def characters(self, text: str) -> None: ...


def _scan(archive: ZipFile, part: str, scanner: _Scanner) -> None:
    parser = ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = scanner.start, scanner.characters
    with archive.open(next(x for x in archive.namelist() if x.lower() == part.lower())) as file:
        parser.ParseFile(file)


class _StringScanner:
    def __init__(self) -> None:
        self.lengths = array("L")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(" ")[2] == "si":
            self.lengths.append(0)

    def characters(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _XlsxScanner:
    def __init__(self, padded_styles: dict[str, int], string_lengths: Sequence[int]) -> None:
        self._string_lengths = string_lengths
        self.details, self._padded_styles = SheetDetails(), padded_styles
        self._row = self._column = -1
        self._cell: dict[str, str] = {}
        self._tag, self._is_past_the_cells = "", False

    def _enter_cell(self, attributes: dict[str, str]) -> None:
        self._cell, self._column = attributes, self._column + 1
        if place := _REFERENCE.fullmatch(attributes.get("r", "")):
            self._row, self._column = int(place[2]) - 1, -1
            for letter in place[1].upper():
                self._column = (self._column + 1) * 26 + ord(letter) - ord("A")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._tag = tag = name.rpartition(" ")[2]
        details, place = self.details, (self._row, self._column)
        if tag == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 2) - 1, -1
        elif tag == "c":
            self._enter_cell(attributes)
        elif tag in ("v", "is", "f") and not self._is_past_the_cells:
            details.height = max(details.height, self._row + 1)
            details.width = max(details.width, self._column + 1)
            if tag == "f":
                details.unsaved.add(place)
            elif self._cell.get("t") in ("str", "inlineStr"):
                details.unsaved.discard(place)
            if digits := self._padded_styles.get(self._cell.get("s", "")):
                details.digits[place] = digits
        elif tag in ("conditionalFormatting", "dataValidations"):
            # Rules for validation and colours have formulas too.
            self._is_past_the_cells = True

    def characters(self, text: str) -> None:
        if self._tag == "v":
            self.details.unsaved.discard((self._row, self._column))
            if self._cell.get("t") == "s" and text.isdecimal():
                self.details.characters += sum(self._string_lengths[int(text) : int(text) + 1])


def xlsx_details(archive: ZipFile, title: str) -> SheetDetails:
    """Scan one sheet of an xlsx workbook, without holding its cells."""
    book = _part_of_type(_targets(archive, ""), "/officeDocument", "xl/workbook.xml")
    targets = _targets(archive, book)
    sheet = next(x for x in _elements(archive, book, "{*}sheets/*") if x.get("name") == title)
    relation = next(value for name, value in sheet.items() if name.endswith("}id"))
    strings = _StringScanner()
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            _scan(archive, name, strings)
    styles = _part_of_type(targets, "/styles", "xl/styles.xml")
    scanner = _XlsxScanner(_padded_styles(archive, styles), strings.lengths)
    _scan(archive, next(part for one, part in targets if one.get("Id") == relation), scanner)
    return scanner.details


class _OdsScanner:
    def __init__(self) -> None:
        self.sheets: dict[str, SheetDetails] = {}
        self._sheet = SheetDetails()
        # An element may stand for many rows or cells, so each is known by where it ends.
        self._row_end = self._column_end = 0
        self._rows = self._cells = 1

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        given = {key.rpartition(" ")[2]: value for key, value in attributes.items()}
        if tag == "table":
            self._sheet = self.sheets.setdefault(given.get("name", ""), SheetDetails())
            self._row_end = 0
        elif tag == "table-row":
            self._rows = int(given.get("number-rows-repeated", 1))
            self._row_end, self._column_end = self._row_end + self._rows, 0
        elif tag in ("table-cell", "covered-table-cell"):
            self._enter_cell(given)

    def _enter_cell(self, given: dict[str, str]) -> None:
        sheet, columns = self._sheet, int(given.get("number-columns-repeated", 1))
        top, left = self._row_end - self._rows, self._column_end
        self._column_end, self._cells = left + columns, columns * self._rows
        if "value-type" in given:
            sheet.height = max(sheet.height, self._row_end)
            sheet.width = max(sheet.width, self._column_end)
            self.characters(given.get("string-value", ""))
        if (spanned := int(given.get("number-rows-spanned", 1))) > 1:
            sheet.merges.append(((top, left), (top + spanned - 1, left)))

    def characters(self, text: str) -> None:
        self._sheet.characters += len(text.strip()) * self._cells


def ods_details(archive: ZipFile) -> dict[str, SheetDetails]:
    """Scan every sheet of an ods workbook, without holding its cells."""
    scanner = _OdsScanner()
    _scan(archive, "content.xml", scanner)
    return scanner.sheets
