from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectly.insights.wording import change_words, dates, percent
from benchmarks.changes import changes_in

YEAR = np.repeat(np.arange("2025-01-01", "2026-01-01", dtype="datetime64[D]"), 40)


def found(usual, *stretches):
    """The changes of a year whose share is `usual`, but for (first day, last day, share)."""
    shares = np.full(len(YEAR), float(usual))
    for first, last, share in stretches:
        start, end = np.datetime64(f"2025-{first}"), np.datetime64(f"2025-{last}")
        shares[(start <= YEAR) & (end >= YEAR)] = share
    flags = np.diff(np.r_[0, np.floor(shares.cumsum() + 1e-6)]) > 0
    changes = changes_in(YEAR, flags[:, None])
    return [(one.kind, str(one.start)[5:], str(one.end)[5:]) for one in reversed(changes)]


def test_two_bursts_of_a_few_days_are_each_found_to_the_day():
    bursts = ("03-30", "04-02", 0.5), ("09-11", "09-13", 0.25)
    assert found(0.025, *bursts) == [("spike", *burst[:2]) for burst in bursts]


def test_a_burst_that_fades_is_one_spike():
    assert found(0.025, ("05-05", "05-06", 0.9), ("05-07", "05-12", 0.2)) == [
        ("spike", "05-05", "05-12")
    ]


@pytest.mark.parametrize(
    ("usual", "stretch", "expected"),
    [
        (0.025, ("06-17", "12-31", 0.2), [("rise", "06-17", "12-31")]),
        (0.2, ("02-01", "12-31", 0.025), [("spike", "01-01", "01-31")]),
        (0.1, ("07-01", "12-31", 0), [("fall", "07-01", "12-31")]),
        (0, ("12-29", "12-31", 0.1), [("new", "12-29", "12-31")]),
        (0, ("05-01", "05-31", 0.05), [("spike", "05-01", "05-31")]),
        (0.025, ("04-01", "08-31", 0.1), [("rise", "04-01", "08-31"), ("fall", "09-01", "12-31")]),
        (0.4, ("07-01", "12-31", 0.45), []),
    ],
)
def test_each_shape_has_its_name_and_dates(usual, stretch, expected):
    assert found(usual, stretch) == expected


def test_a_spike_is_found_beside_a_rise():
    assert found(0.025, ("03-10", "03-12", 0.3), ("07-01", "12-31", 0.1)) == [
        ("spike", "03-10", "03-12"),
        ("rise", "07-01", "12-31"),
    ]


def test_an_issue_that_arrives_in_a_burst_is_new_from_its_first_day():
    assert sorted(found(0, ("08-12", "08-14", 0.9), ("08-15", "12-31", 0.025))) == [
        ("new", "08-12", "12-31"),
        ("spike", "08-12", "08-14"),
    ]


def test_dates_that_give_only_the_month_give_whole_months():
    days = np.repeat(np.arange("2025-01", "2025-07", dtype="datetime64[M]"), 200)
    flags = np.arange(1200) % 200 < np.repeat([5, 5, 5, 40, 5, 5], 200)
    (spike,) = changes_in(days.astype("datetime64[D]"), flags[:, None])
    assert change_words(spike, "turn") == (
        "spiked to 20% of turns (40 of 200) in April 2025, against 2.5% otherwise"
    )


@given(
    st.lists(
        st.tuples(st.integers(1, 400), st.integers(1, 80), st.sampled_from([0, 0.05, 0.3, 0.9, 1])),
        min_size=1,
        max_size=25,
    )
)
def test_every_change_recounts_from_its_dates_and_goes_the_way_it_says(stretches):
    gaps, sizes, shares = zip(*stretches, strict=True)
    days = np.repeat(np.datetime64("2020-01-01") + np.cumsum(np.array(gaps) ** 2 // 2000), sizes)
    flags = np.concatenate([np.arange(n) < n * x for n, x in zip(sizes, shares, strict=True)])
    for one in changes_in(days, flags[:, None]):
        own = (np.datetime64(one.start) <= days) & (days <= np.datetime64(one.end))
        assert (one.reviews, one.total) == (flags[own].sum(), own.sum())
        assert (one.after > one.before) == one.is_rising


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ("2026-04-03", "2026-04-03", "on 3 April 2026"),
        ("2026-03-30", "2026-04-02", "from 30 March to 2 April 2026"),
        ("2025-04-03", "2026-04-03", "from 3 April 2025 to 3 April 2026"),
        ("2026-01-01", "2026-03-31", "from January to March 2026"),
        ("2026-01-01", "2026-12-31", "in 2026"),
    ],
)
def test_dates_are_said_briefly(start, end, words):
    assert dates(date.fromisoformat(start), date.fromisoformat(end)) == words


def test_a_share_is_rounded_once_and_never_to_none_or_all():
    shares = 3 / 76, 1 / 8, 1 / 5000, 0, 999 / 1000, 1
    assert list(map(percent, shares)) == ["3.9%", "13%", "<0.1%", "0%", ">99%", "100%"]
