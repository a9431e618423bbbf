import pytest

from aspectly.writing.csv_file import csv_writer


@pytest.mark.parametrize("cell", ["=1+1", "+SUM(A1)", "-bad", "@cmd", "\t=1", "-1+1", "- 5"])
def test_a_formula_stays_text(tmp_path, read_csv, cell):
    with csv_writer(tmp_path / "a.csv", [cell]) as write:
        write([cell])
    assert read_csv(tmp_path / "a.csv") == [{f"'{cell}": f"'{cell}"}]


@pytest.mark.parametrize("cell", ["-2", "+1.5", "-1,5", "-1e-3", "a=b", "007", 'a\r\n"b"'])
def test_other_cells_are_unchanged(tmp_path, read_csv, cell):
    with csv_writer(tmp_path / "a.csv", ["x"]) as write:
        write([cell])
    assert read_csv(tmp_path / "a.csv") == [{"x": cell}]
