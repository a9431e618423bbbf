import numpy as np
import pytest
from scipy.stats import fisher_exact

from aspectly.insights.comparing import compare_counts
from aspectly.insights.findings import no_gap
from aspectly.insights.groups import compare_groups
from aspectly.insights.labels import Memberships
from aspectly.insights.significance import clear_gaps, log_p_higher


@pytest.mark.parametrize(
    "table", [(8, 15, 125, 2500), (3, 3, 0, 4), (20_300, 50_000, 20_000, 50_000), (1, 9, 0, 9)]
)
def test_the_exact_test_is_scipys(table):
    count, size, other, other_size = table
    expected = fisher_exact([[count, size - count], [other, other_size - other]], "greater").pvalue
    assert np.exp(log_p_higher(*table)) == pytest.approx(expected, rel=1e-6)


def groups_of(counts, size):
    """Groups of one size, given the reviews of [group, label]."""
    codes = np.repeat(np.arange(len(counts)), size)
    flags = (np.arange(len(codes)) % size)[:, None] < np.array(counts)[codes]
    members = Memberships([f"{x:03}" for x in range(len(counts))], np.arange(len(codes)), codes)
    return compare_groups("airline", members, flags, np.zeros_like(flags))


def test_a_small_groups_large_gap_is_clear_in_a_large_table():
    counts = np.random.default_rng(0).binomial(15, 0.05, (170, 50))
    counts[7, 3] = 8
    assert groups_of(counts, 15).complaints.sign[7, 3] == 1


def test_where_groups_plainly_differ_pooling_finds_gaps_that_exact_tests_cannot():
    rng = np.random.default_rng(0)
    shares = rng.beta(3, 15, (200, 20))
    counts = rng.binomial(15, shares)
    alone = clear_gaps(counts, 15, counts.sum(0) - counts, 199 * 15).sign
    signs = groups_of(counts, 15).complaints.sign
    assert (signs > 0).sum() > 2 * (alone > 0).sum()
    assert np.mean((shares > 1 / 6)[signs > 0]) > 0.95


@pytest.mark.parametrize(
    ("counts", "size", "words"),
    [([[4], [2]], 8, "too few reviews"), ([[20], [22]], 100, "nothing is clearly said more")],
)
def test_no_gap_is_told_from_too_little_data(counts, size, words):
    assert words in no_gap(groups_of(counts, size), "review")


def test_two_sides_differ_by_shares_and_not_by_counts():
    first, second = np.array([10, 40, 0, 20, 1]), np.array([80, 20, 30, 40, 0])
    changes, is_tested = compare_counts(first, 300, second, 600)
    assert changes == ["grew", "shrank", "appeared", "", ""]
    assert is_tested.tolist() == [True, True, True, True, False]
