"""Known effects, simulated many times."""

from datetime import date

import numpy as np
import pytest

from aspectly.insights.groups import MOST_GROUPS, compare_groups
from aspectly.insights.labels import Memberships
from aspectly.insights.periods import cut_periods
from aspectly.insights.rating_changes import rating_changes
from aspectly.insights.ratings import rating_costs
from benchmarks import changes

RUNS = 500
COSTS = np.array([1.5, 0.7, 0.0, 0.3])
RATES = np.array([0.3, 0.15, 0.2, 0.04])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def covers(estimate, truth):
    return (estimate.low <= truth) & (truth <= estimate.high)


def about_95(covered):
    rates = np.mean(covered, axis=0)
    return bool(np.all((rates > 0.92) & (rates < 0.98)))


def rated(rng, rates, size):
    """Complaints that come together in grumpy reviews, and skewed ratings."""
    grumpy = rng.choice([0.5, 1.5], size)[:, None]
    flags = rng.random((size, len(COSTS))) < rates * grumpy
    return flags, 5 - flags @ COSTS - rng.binomial(2, 0.15, size)


def members(names, codes):
    return Memberships(names, np.arange(len(codes)), codes)


@pytest.mark.parametrize(
    ("scenario", "runs"),
    [("month_spike", 300), ("new_issue", 40), ("outage", 40), ("surge", 40), ("drift", 100)],
)
def test_a_planted_change_is_found_four_times_in_five(scenario, runs):
    assert changes.rate_of(getattr(changes, scenario), runs) >= 0.8


@pytest.mark.parametrize(
    ("scenario", "runs"),
    [
        ("flat_year", 200),
        ("equal_small_groups", 150),
        ("equal_large_groups", 200),
        ("equal_months", 600),
        ("false_gaps", 40),
    ],
)
def test_at_most_one_report_in_twenty_has_a_false_finding(scenario, runs):
    assert changes.rate_of(getattr(changes, scenario), runs) <= 0.05


def test_cost_intervals_cover_the_true_cost(rng):
    assert about_95(
        [covers(rating_costs(*rated(rng, RATES, 800)).cost, COSTS) for _ in range(RUNS)]
    )


def test_no_cost_is_given_for_inseparable_or_rare_topics(rng):
    flags, ratings = rated(rng, RATES, 400)
    flags[:, 2], flags[5:, 3] = flags[:, 1], False
    assert np.isnan(rating_costs(flags, ratings).cost.value).tolist() == [False, True, True, True]
    assert rating_costs(flags, np.full(400, 5.0)) is None


def test_hundreds_of_rare_labels_leave_a_small_files_costs_sound(rng):
    covered = []
    for _ in range(40):
        flags, ratings = rated(rng, RATES, 300)
        rare = rng.random((300, 296)) < 0.01
        cost = rating_costs(np.c_[flags, rare], ratings - 0.3 * rare.sum(1), pools_rare=True).cost
        assert np.isnan(cost.value[4:][rare.sum(0) < 10]).all()
        assert cost.high[0] - cost.low[0] < 0.4
        covered.append([cost.low[i] <= COSTS[i] <= cost.high[i] for i in range(3)])
    assert np.mean(covered) > 0.88


def test_group_intervals_cover_the_true_share_and_gap(rng):
    codes, covered = np.repeat([0, 1], [400, 80]), []
    for _ in range(RUNS):
        flags = rng.random((480, 4)) < RATES + 0.1 * codes[:, None]
        found = compare_groups("by", members(["a", "b"], codes), flags, flags).complaints
        covered.append([covers(found.share, RATES + 0.1)[1], covers(found.gap, 0.1)[1]])
    assert about_95(covered)


def test_the_smallest_groups_are_pooled():
    codes = np.r_[np.zeros(100, int), np.repeat(np.arange(1, 601), 5)]
    flags = (codes > 0)[:, None]
    groups = compare_groups("by", members(list(map(str, range(601))), codes), flags, flags)
    assert (len(groups.names), groups.sizes.sum()) == (MOST_GROUPS + 1, len(codes))
    assert groups.complaints.sign[:2, 0].tolist() == [-1, 0]


def test_a_stray_date_does_not_hide_a_partial_period():
    days = np.datetime64("2024-01-01") + np.r_[np.arange(1550) // 10, 540]
    assert cut_periods(days).partial[:6] == [False] * 5 + [True]


def test_a_change_in_rating_is_split_among_its_causes(rng):
    periods = cut_periods(np.repeat(np.array(["2025-01-01", "2025-01-02"], "datetime64[D]"), 500))
    rise, covered = np.array([0.2, 0, 0, 0]), []
    for _ in range(RUNS):
        flags, ratings = rated(rng, RATES + rise * periods.codes[:, None], 1000)
        change = rating_changes(flags, ratings, periods, rating_costs(flags, ratings))
        assert np.nansum(change.parts.value) + change.left_over[0] == pytest.approx(
            change.total.value[0]
        )
        covered.append([covers(change.total, -0.3)[0], *covers(change.parts, -rise * COSTS)[0, :2]])
    assert about_95(covered)


@pytest.mark.parametrize(
    ("days", "unit", "first", "partial"),
    [(10, "day", 20, False), (60, "week", 20, False), (200, "month", 1, True)],
)
def test_periods_fit_the_span_and_mark_partial_ones(days, unit, first, partial):
    periods = cut_periods(np.datetime64("2025-01-20") + np.arange(2000) % days)
    assert (periods.unit, periods.starts[0]) == (unit, date(2025, 1, first))
    assert (periods.partial[0], periods.partial[1]) == (partial, False)
