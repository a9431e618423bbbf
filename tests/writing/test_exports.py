import json

import openpyxl
import pyarrow.parquet
import pytest

from aspectly.errors import InputError
from aspectly.store.database import literal
from aspectly.writing import xlsx
from aspectly.writing.columns import Column, Export, of_rows, plain
from aspectly.writing.formats import is_formula, write_export

COLUMNS = [Column("=head", str, ""), Column("n", int, "")]
AWKWARD = ["=1+1", "+cmd", "-x", "@a", "\tx", "007", "<r><t>x</t></r>", "http://a.b", "a\u2028b"]


@pytest.fixture
def written(database):
    def write(path, cells):
        write_export(database, of_rows(database, COLUMNS, [(cell, -1) for cell in cells]), path)
        return path

    return write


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
def test_csv_guards_formulas_and_not_numbers(written, tmp_path, read_csv, cell, saved):
    assert read_csv(written(tmp_path / "a.csv", [cell])) == [{"'=head": saved, "n": "-1"}]
    assert is_formula(cell) == (saved != cell)


def test_xlsx_has_text_cells(written, tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path / "a.xlsx", AWKWARD)).active
    assert [(x.value, x.data_type) for x in sheet["A"]] == [(x, "s") for x in ["=head", *AWKWARD]]
    assert sheet["B2"].value == -1


def test_xlsx_goes_on_in_another_sheet(written, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    book = openpyxl.load_workbook(written(tmp_path / "a.xlsx", "abc"))
    assert [[x.value for x in sheet["A"]] for sheet in book] == [
        ["=head", "a", "b"],
        ["=head", "c"],
    ]


def test_parquet_and_json_lines_are_exact(written, tmp_path):
    expected = [{"=head": cell, "n": -1} for cell in AWKWARD]
    lines = written(tmp_path / "a.jsonl", AWKWARD).read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == expected
    assert (
        pyarrow.parquet.read_table(written(tmp_path / "a.parquet", AWKWARD)).to_pylist() == expected
    )


def test_xlsx_counts_a_cell_in_utf16_units(written, tmp_path):
    fitting = "a" + "😍" * 16_383
    assert (
        openpyxl.load_workbook(written(tmp_path / "a.xlsx", [fitting])).active["A2"].value
        == fitting
    )
    with pytest.raises(InputError, match="32,767 characters"):
        written(tmp_path / "b.xlsx", ["😍" * 16_384])


def test_xlsx_refuses_too_many_columns_before_the_analysis(cli, write, tmp_path):
    names = [f"c{at}" for at in range(16_380)]
    path = write("a.csv", ",".join(["text", *names]) + "\nGreat tea" + ",1" * len(names))
    result = cli("analyze", path, "-o", tmp_path / "out", "--format", "xlsx", status=2)
    assert "16,384 columns" in result.stderr


@pytest.mark.parametrize(
    ("ending", "names"),
    [
        ("jsonl", ["a", "A", "a_2", "", "x'\"y"]),
        ("parquet", ["a", "A_2", "a_3", "column", "x'\"y"]),
    ],
)
def test_awkward_column_names_stay_apart(database, tmp_path, ending, names):
    columns = [Column(name, int, "") for name in ("a", "A", "a", "", "x'\"y")]
    write_export(database, of_rows(database, columns, [range(5)]), path := tmp_path / f"a.{ending}")
    is_json = ending == "jsonl"
    (row,) = (
        [json.loads(path.read_text())] if is_json else pyarrow.parquet.read_table(path).to_pylist()
    )
    assert row == dict(zip(names, range(5), strict=True))


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_many_rows_keep_their_order_on_several_cores(database, tmp_path, ending):
    source = "FROM (SELECT (range * 7919) % 500000 AS n FROM range(500000)) ORDER BY n"
    write_export(
        database,
        Export([*plain(int, "n"), Column("text", str, "n")], source),
        path := tmp_path / f"a.{ending}",
    )
    numbers = database.arrays(f"FROM {literal(str(path))}")["n"]
    assert numbers.tolist() == list(range(500_000))


def test_an_empty_csv_is_its_header(written, tmp_path):
    assert written(tmp_path / "a.csv", []).read_bytes() == b"'=head,n\r\n"
