import io
import subprocess
import sys
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest
import xlsxwriter

from aspectly.disk import limits
from aspectly.errors import InputError

HEADER = ["product", "stars", "date", "review"]
ROWS = [
    ["Buds", 1, date(2026, 3, 2), "The café wasn’t clean."],
    ["Buds", 5, date(2026, 3, 25), "Great sound."],
]
CELLS = [list(map(str, row)) for row in ROWS]


def xlsx(rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_shared_strings(rows):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "d mmm yy"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number + 2, 1, row)
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(content, *replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, x))}</table:table-row>" for x in rows
    )
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f'<office:spreadsheet><table:table table:name="S">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def parquet(columns, **options):
    pyarrow.parquet.write_table(pyarrow.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()


PLAIN = xlsx([HEADER, *ROWS])
STRICT = (
    (
        "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
        "http://purl.oclc.org/ooxml/spreadsheetml/main",
    ),
    (
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
        "http://purl.oclc.org/ooxml/officeDocument/relationships",
    ),
)
COLUMNS = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))
MIDNIGHTS = [datetime(2026, 3, 2), datetime(2026, 3, 25)]
BUDS = 'office:value-type="string"><text:p>Buds'
SAVED = {
    "plain.xlsx": PLAIN,
    "shared.xlsx": with_shared_strings([HEADER, *ROWS]),
    "strict.xlsx": edited(PLAIN, *STRICT),
    "empty-style.xlsx": edited(PLAIN, ('t="n"><v>5', 't="n" s=""><v>5')),
    "misnamed.xls": PLAIN,
    "merged.xls": None,
    "plain.ods": ods([HEADER, *ROWS]),
    "merged.ods": edited(
        ods([HEADER, ROWS[0], ["", *ROWS[1][1:]]]), (BUDS, f'table:number-rows-spanned="2" {BUDS}')
    ),
    "plain.parquet": parquet(COLUMNS),
    "groups [1].parquet": parquet(COLUMNS, row_group_size=1, compression="zstd"),
    "spark.parquet": parquet(COLUMNS | {"date": MIDNIGHTS}, use_deprecated_int96_timestamps=True),
    "zoned.parquet": parquet(COLUMNS | {"date": [x.replace(tzinfo=UTC) for x in MIDNIGHTS]}),
    "bytes.parquet": parquet(COLUMNS | {"review": [x.encode() for x in COLUMNS["review"]]}),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms_give_the_same_reviews(load, name):
    found = load(name, SAVED[name])
    assert [one.cells[-4:] for one in found.reviews] == CELLS
    assert (found.ratings, found.dates) == ([1, 5], ["2026-03-02", "2026-03-25"])


def test_a_merged_cell_holds_for_each_of_its_rows(load):
    groups = load("merged.xlsx", by=["product"]).groups
    assert [product for product, _ in groups] == ["Buds"] * 3 + ["Pack"] * 3


def test_a_merged_text_is_one_review(load):
    content = edited(
        xlsx([HEADER, ROWS[0], ROWS[1][:3]]),
        ("</sheetData>", '</sheetData><mergeCells><mergeCell ref="D2:D3"/></mergeCells>'),
    )
    assert load("a.xlsx", content).texts == [ROWS[0][3]]


def test_a_formula_with_no_saved_value_is_reported(load):
    found = load("formula.xlsx")
    assert found.statuses == ["ok"] * 3 + ["unreadable"] * 3
    assert "3 rows (from data row 4) with a formula that has no saved value" in found.notes


def test_a_formula_that_gave_no_text_is_only_empty(load):
    content = edited(xlsx([HEADER, *ROWS], D3='=""'), ('<c r="D3">', '<c r="D3" t="str">'))
    assert load("a.xlsx", content).statuses == ["ok", "empty"]


def test_an_error_is_reported(load):
    found = load("namerr.xlsx")
    assert found.statuses == ["ok"] * 4 + ["unreadable"]
    assert "#NAME?" in found.notes


def test_a_sheet_of_reviews_with_no_header(load):
    texts = ["The lid broke in a day.", "Fine"]
    assert load("a.xlsx", xlsx([[text] for text in texts])).texts == texts


def test_sheets_that_would_fill_memory_are_refused(load, monkeypatch):
    with pytest.raises(InputError, match="stray cell"):
        load("a.xlsx", xlsx([HEADER, *ROWS], XFD1048576="x"))
    rows = ("<table:table-row>", '<table:table-row table:number-rows-repeated="20000000">')
    with pytest.raises(InputError, match="stray cell"):
        load("a.ods", edited(ods([HEADER]), rows))
    monkeypatch.setattr(limits, "_ALWAYS_UNPACKED", 100_000)
    with pytest.raises(InputError, match="unpacks to over"):
        load("a.xlsx", with_shared_strings([["word " * 6000]] * 200))
    with pytest.raises(InputError, match="unpacks to over"):
        load("a.parquet", parquet({"review": ["word " * 6000] * 200}))


@pytest.mark.parametrize("name", ["plain.xlsx", "plain.ods", "plain.parquet"])
def test_half_a_file_is_refused_by_name(load, name):
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        load(name, SAVED[name][: len(SAVED[name]) // 2])


def test_parquet_needs_neither_pandas_nor_pyarrow(cases):
    program = (
        "import sys, pathlib\n"
        "sys.modules.update(pandas=None, pyarrow=None, pytz=None)\n"
        "from aspectly.reading.corpus import Corpus, Source\n"
        "for path in sys.argv[1:]:\n"
        "    print([x.cells[1] for x in Corpus([Source.open(pathlib.Path(path))])][0])"
    )
    command = [sys.executable, "-c", program, cases / "ns.parquet", cases / "far.parquet"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["2024-03-05 12:00:00.123456789", "9999-12-31 23:59:59.999+00"]


def test_a_spark_timestamp_out_of_range_costs_only_itself(load):
    far = pyarrow.array([0, 9_300_000_000_000], pyarrow.timestamp("s"))
    content = parquet(COLUMNS | {"until": far}, use_deprecated_int96_timestamps=True)
    assert load("a.parquet", content).texts == COLUMNS["review"]


def test_parquet_values_read_as_in_a_csv(load):
    columns = {
        'a "b"': [{"text": "Good tea", "n": {"m": 2}}],
        "short": pyarrow.array([4.1], pyarrow.float32()),
        "none": [float("nan")],
        "price": [Decimal("4.50")],
        "tags": [["é"]],
        "flag": [True],
    }
    found = load("a.parquet", parquet(columns))
    assert found.source.table.columns[:2] == ['a "b".text', 'a "b".n.m']
    assert found.reviews[0].cells == ["Good tea", "2", "4.1", "", "4.50", '["é"]', "true"]
