import pytest

from aspectly.errors import InputError
from aspectly.reading.values import parse_date


def test_german_dates(load):
    assert load("de.csv").dates[:3] == ["2024-01-05", "2024-02-03", "2024-06-09"]


@pytest.mark.parametrize(
    "cell",
    [
        *("5. März 2024", "5 mars 2024", "5 de marzo de 2024", "5 de março de 2024"),
        *("5 marzo 2024", "5 maart 2024", "5 mrt. 2024", "mar. 5 mars 2024 à 14h30"),
        *("Dienstag, 5. März 2024 um 10:15", "Rezension aus Deutschland vom 5. März 2024"),
        *("Reviewed in the United States on March 5, 2024", "5th of March, 2024", "05MAR2024"),
        *("Tue Mar 05 10:00:00 UTC 2024", "Tue, 5 Mar 2024 23:00:00 -0800", "2024-Mar-05"),
        *("5-Mar-24", "Mar 5, 24", "March 5, 2024 at 3:04 PM", "2024/3/5", "2024年3月5日"),
        *("20240305", "202403051200", "20240305T120000Z", "1709640000000000", "45356,5"),
        *("10:15 05/03/2024", "Tue 05.03.24", "2024-03-05T23:59:59-08:00"),
    ],
)
def test_spellings_of_one_day(cell):
    assert str(parse_date(cell, "dmy")) == "2024-03-05"


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("mar. 9 janv. 2024", "2024-01-09"),
        ("1er août 2024", "2024-08-01"),
        ("3 giu 2024", "2024-06-03"),
        ("3 de out. de 2024", "2024-10-03"),
        ("24 dic 2024", "2024-12-24"),
        ("Mai 2024", "2024-05-01"),
        ("03/2024", "2024-03-01"),
    ],
)
def test_other_months(cell, day):
    assert str(parse_date(cell, "dmy")) == day


@pytest.mark.parametrize(
    "cell",
    [
        *("5 March", "March 5", "2 months ago", "5 jui 2024", "5 stycznia 2024", "31 April 2024"),
        *("5 marraskuuta 2024", "Marketing 2024", "2024-25-03", "2024030512", "1.70964E+12"),
    ],
)
def test_what_is_not_surely_a_date_is_none(cell):
    assert parse_date(cell, "dmy") is None


def test_google_play_has_the_submit_date(load):
    assert load("play.csv").chosen.date == "Review Submit Date and Time"


def test_a_year_that_may_be_first_is_asked_about(load):
    found = load("ymd2.csv")
    assert found.dates == [None] * 3
    assert "--date-order ymd" in found.notes
    assert load("ymd2.csv", date_order="ymd").dates == ["2026-03-05", "2026-03-14", "2026-04-20"]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["05-03-26", "14-03-26", "20-04-26"], "2026-03-05"),
        (["14/03/25"], "2025-03-14"),
        (["99-03-05", "98-12-01"], "1999-03-05"),
    ],
)
def test_short_years_that_are_clear(column, cells, first):
    assert column("date", cells).dates[0] == first


def test_mixed_orders_are_asked_about(load):
    found = load("mixdate.csv")
    assert found.dates == [None] * 5
    assert "25/03/2026 and 03/28/2026" in found.notes
    with pytest.raises(InputError, match="--date-order"):
        load("mixdate.csv", date="date")
    found = load("mixdate.csv", date_order="dmy")
    assert found.dates[:2] == ["2026-03-25", None]
    assert "dates left out: 1 of 5" in found.notes


def test_a_second_order_far_down_is_seen(column):
    assert "has both" in column("date", ["25/03/2026"] * 2500 + ["03/28/2026"] * 100).notes


def test_one_slip_costs_only_its_own_date(column):
    found = column("date", ["03/28/2026"] + ["25/03/2026"] * 99)
    assert found.dates[:2] == [None, "2026-03-25"]
    assert "dates left out: 1 of 100" in found.notes


def test_dates_that_a_spreadsheet_half_converted_are_asked_about(column):
    cells = ["2026-01-03", "2026-05-03", "2026-11-03", "14/03/2026", "20/03/2026", "28/03/2026"]
    found = column("date", cells)
    assert found.dates == [None] * 6
    assert "swapped day and month" in found.notes


def test_a_month_and_a_short_year(load, column):
    assert load("monthyear.csv").dates[2:4] == ["2026-03-01", "2025-10-01"]
    assert "no year" in column("date", ["Mar-02", "Mar-14", "Apr-28"]).notes


@pytest.mark.parametrize(
    ("name", "cells", "note"),
    [
        ("date", ["2 weeks ago", "a month ago"], "cannot be read"),
        ("date", ["2026-03-05", "2026-03-06", "soon"], "dates left out: 1 of 3"),
        ("Visited", ["2026-03-05"], "see --date"),
        ("Developer reply date", ["2026-03-05"], "see --date"),
    ],
)
def test_no_date_is_dropped_in_silence(column, name, cells, note):
    found = column(name, cells)
    assert found.dates[-1] is None
    assert note in found.notes
