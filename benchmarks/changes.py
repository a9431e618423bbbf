"""How often planted changes and gaps are found, and how often flat data shows any.

The reviews are simulated, so this measures the statistics and not the model.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from scipy import sparse

from aspectly.insights.changes import (
    ISSUE_FALSE_ALARM,
    TOPIC_FALSE_ALARM,
    Change,
    count_daily,
    find_changes,
)
from aspectly.insights.comparing import compare_counts
from aspectly.insights.groups import compare_groups
from aspectly.insights.labels import Flags, Floats, Memberships
from aspectly.insights.periods import Days, cut_periods
from aspectly.insights.significance import FALSE_DISCOVERY_RATE

Random = np.random.Generator
PER_MONTH = 600
MONTHS = np.repeat(np.arange(12), PER_MONTH)
ISSUES, TOPICS = np.geomspace(0.005, 0.15, 50), np.geomspace(0.02, 0.4, 20)


def year(rng: Random) -> Days:
    """The days of twelve months of reviews."""
    starts, stops = (
        (np.datetime64("2025-01") + MONTHS + x).astype("datetime64[D]") for x in (0, 1)
    )
    return np.asarray(starts + rng.integers((stops - starts).astype(int)))


def flags(rng: Random, size: int, rates: Floats, first: Floats | None = None) -> Flags:
    """[review, label]. `first` gives each review its own chance of the first label."""
    drawn = rng.random((size, rates.shape[-1]), np.float32) < rates
    if first is not None:
        drawn[:, 0] = rng.random(size) < first
    return sparse.csr_array(drawn)


def changes_in(
    days: Days, complaints: Flags, false_alarm: float = ISSUE_FALSE_ALARM
) -> list[Change]:
    """As a run finds them."""
    periods = cut_periods(days)
    assert periods
    daily = count_daily(days, periods, complaints, sparse.csr_array(complaints.shape, dtype=bool))
    return find_changes(daily, periods, complaints.shape[1], false_alarm)


def _is_found(
    rng: Random, days: Days, rates: Floats, kind: str, day: np.datetime64, slack: int
) -> bool:
    """Whether the planted issue, among 49 flat ones, has a change of that kind from near then."""
    found = changes_in(days, flags(rng, len(days), ISSUES, rates))
    starts = np.array([x.start for x in found if x.label == 0 and x.kind == kind], day.dtype)
    return bool((abs(starts - day).astype(int) <= slack).any())


def month_spike(rng: Random) -> bool:
    """Spike from 2% to 6% in one inner month: found, and called a spike."""
    month = int(rng.integers(1, 11))
    rates = np.where(month == MONTHS, 0.06, 0.02)
    return _is_found(rng, year(rng), rates, "spike", np.datetime64(f"2025-{month + 1:02}-01"), 30)


def straddling_spike(rng: Random) -> bool:
    """The same, for 30 days that start on any day."""
    days, start = year(rng), np.datetime64("2025-02-01") + rng.integers(270)
    rates = np.where((start <= days) & (days < start + 30), 0.06, 0.02)
    return _is_found(rng, days, rates, "spike", start, 30)


def outage(rng: Random) -> bool:
    """Spike from 2% to 25% for three days: found to within two days."""
    days, start = year(rng), np.datetime64("2025-02-01") + rng.integers(270)
    rates = np.where((start <= days) & (days < start + 3), 0.25, 0.02)
    return _is_found(rng, days, rates, "spike", start, 2)


def surge(rng: Random) -> bool:
    """At 2 reviews a day and 5%, three days bring 40 more, 15 with the issue: found."""
    start = np.datetime64("2025-02-01") + rng.integers(270)
    days = np.r_[rng.choice(year(rng), 730), start + rng.integers(3, size=40)]
    rates = np.r_[np.full(730, 0.05), np.arange(40) < 15]
    return _is_found(rng, days, rates, "spike", start, 2)


def new_issue(rng: Random) -> bool:
    """New issue of 3% in the last month: found, and called new."""
    return _is_found(rng, year(rng), 0.03 * (MONTHS == 11), "new", np.datetime64("2025-12-01"), 30)


def drift(rng: Random) -> bool:
    """Drift from 2% to 6% over the year: found as a rise."""
    return _is_found(
        rng, year(rng), 0.02 + 0.04 * MONTHS / 11, "rise", np.datetime64("2025-07-01"), 183
    )


def flat_year(rng: Random) -> bool:
    """50 flat issues and 20 flat topics: any change."""
    days = year(rng)
    tables = (ISSUES, ISSUE_FALSE_ALARM), (np.tile(TOPICS, 2), TOPIC_FALSE_ALARM)
    return any(changes_in(days, flags(rng, len(days), rates), chance) for rates, chance in tables)


def _signs(rng: Random, sizes: list[int], rates: Floats, first: Floats | None = None) -> Flags:
    codes = np.repeat(np.arange(len(sizes)), sizes)
    members = Memberships([f"{x:03}" for x in range(len(sizes))], np.arange(len(codes)), codes)
    sides = (
        flags(rng, len(codes), rates, first),
        flags(rng, len(codes), np.atleast_2d(rates).mean(0)),
    )
    groups = compare_groups("by", members, *sides, FALSE_DISCOVERY_RATE / 2)
    return np.stack([groups.complaints.sign, groups.praise.sign])


def small_group(rng: Random) -> bool:
    """53% against 5% in one of 125 groups of 20: found."""
    first = np.where(np.arange(2500) < 20, 0.53, 0.05)
    return bool(_signs(rng, [20] * 125, ISSUES[::2], first)[0, 0, 0] > 0)


def equal_small_groups(rng: Random) -> bool:
    """125 equal groups of 20: any gap in 50 issues or 20 topics."""
    return any(_signs(rng, [20] * 125, rates).any() for rates in (ISSUES[::2], TOPICS))


def equal_large_groups(rng: Random) -> bool:
    """6 equal groups of 1,000: any gap."""
    return any(_signs(rng, [1000] * 6, rates).any() for rates in (ISSUES[::2], TOPICS))


def false_gaps(rng: Random) -> float:
    """One in ten of 125 groups of 20 has an issue at 35%, not 10%: false among the higher marks."""
    is_higher = rng.random((125, 20)) < 0.1
    signs = _signs(rng, [20] * 125, np.repeat(np.where(is_higher, 0.35, 0.1), 20, 0))[0] > 0
    return float((signs & ~is_higher).sum() / max(signs.sum(), 1))


def equal_months(rng: Random) -> bool:
    """Two equal months, compared: any change in 50 issues."""
    first, second = rng.binomial(PER_MONTH, ISSUES, (2, len(ISSUES)))
    return any(compare_counts(first, PER_MONTH, second, PER_MONTH).changes)


def rate_of(scenario: Callable[[Random], float], runs: int) -> float:
    """The share of seeded runs in which a scenario's outcome happens."""
    rng = np.random.default_rng(0)
    return sum(scenario(rng) for _ in range(runs)) / runs


def main() -> None:
    """Print each scenario's rate, then the time for a large run."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    planted = month_spike, straddling_spike, outage, surge, new_issue, drift, small_group
    false = flat_year, equal_small_groups, equal_large_groups, equal_months, false_gaps
    for scenario in (*planted, *false):
        print(f"{rate_of(scenario, runs):6.1%}  {scenario.__doc__}", flush=True)
    rng = np.random.default_rng(0)
    days = np.datetime64("2020-01-01") + rng.integers(1826, size=50_000)
    complaints, start = flags(rng, len(days), np.geomspace(2e-4, 0.1, 300)), time.process_time()
    changes_in(days, complaints)
    print(f"50,000 reviews, 300 issues, five years: {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    main()
