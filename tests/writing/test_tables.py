import json

import openpyxl
import pyarrow.parquet
import pytest

from aspectly.writing import tables
from aspectly.writing.rows import Column

COLUMNS = [Column("=head", str), Column("n", int)]
AWKWARD = ["=1+1", "+cmd", "-x", "@a", "\tx", "007", "<r><t>x</t></r>", "http://a.b", "a\u2028b"]


def written(path, cells):
    with tables.table_writer(path, COLUMNS) as write:
        for cell in cells:
            write((cell, -1))
    return path


@pytest.mark.parametrize(
    ("cell", "saved"),
    [
        ("-1+1", "'-1+1"),
        ("+1.5", "+1.5"),
        ("-1e-3", "-1e-3"),
        ("a=b", "a=b"),
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("- good", "'- good"),
        ("\rx", "'\rx"),
        ("-1,5", "-1,5"),
    ],
)
def test_csv_guards_formulas_and_not_numbers(tmp_path, read_csv, cell, saved):
    assert read_csv(written(tmp_path / "a.csv", [cell])) == [{"'=head": saved, "n": "-1"}]
    assert tables.unguarded(saved) == cell


def test_xlsx_has_text_cells(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path / "a.xlsx", AWKWARD)).active
    assert [(x.value, x.data_type) for x in sheet["A"]] == [(x, "s") for x in ["=head", *AWKWARD]]
    assert sheet["B2"].value == -1


def test_xlsx_goes_on_in_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "XLSX_ROWS", 3)
    book = openpyxl.load_workbook(written(tmp_path / "a.xlsx", "abc"))
    assert [[x.value for x in sheet["A"]] for sheet in book] == [
        ["=head", "a", "b"],
        ["=head", "c"],
    ]


def test_parquet_and_json_lines_are_exact(tmp_path):
    expected = [{"=head": cell, "n": -1} for cell in AWKWARD]
    lines = written(tmp_path / "a.jsonl", AWKWARD).read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == expected
    assert (
        pyarrow.parquet.read_table(written(tmp_path / "a.parquet", AWKWARD)).to_pylist() == expected
    )
