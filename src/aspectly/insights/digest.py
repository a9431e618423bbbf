"""A run in a few sentences, to paste into a message. Every claim is computed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aspectly.insights.advice import too_few
from aspectly.insights.citing import Cited, cite
from aspectly.insights.figures import Figures
from aspectly.insights.issue_figures import CountedIssue, IssueFigures
from aspectly.insights.sentences import lower_rating, news, promoters, too_few_ratings
from aspectly.insights.wording import counted, listing, percent, rating_gap
from aspectly.issues.discovery import FEWEST_REVIEWS

_NAMED_PROBLEMS = 3
Issues = Sequence[CountedIssue]


def _cite(words: str, one: CountedIssue) -> str:
    return cite(words, one.reviews, {"issue": one.issue.name})


def _names(issues: Issues) -> str:
    """Tied issues share one number, so there each name opens its quotes."""
    names = [f'"{one.issue.name}"' for one in issues]
    return listing(list(map(_cite, names, issues)) if issues[1:] else names)


def _ranks(issues: Issues) -> list[list[CountedIssue]]:
    """Those that are large enough to rank, with equals together."""
    ranked = (one for one in issues if one.reviews >= FEWEST_REVIEWS)
    return [list(tied) for _, tied in groupby(ranked, lambda one: one.reviews)]


def _leaders(tied: Issues, what: str, unit: str) -> str:
    count, share = counted(tied[0].reviews, unit), percent(tied[0].share.value)
    if tied[1:]:
        return f"{_names(tied)} are tied as the {what}: {count} each ({share})."
    return f"The {what} is {_names(tied)}: {_cite(f'{count} ({share})', tied[0])}."


def _runners_up(ranks: Sequence[Issues]) -> Iterator[str]:
    named = len(ranks[0])
    for word, tied in zip(("Next", "Then"), ranks[1:], strict=False):
        if named >= _NAMED_PROBLEMS:
            return
        named += len(tied)
        if tied[1:]:
            yield f"{word} come {_names(tied)}, tied: {tied[0].reviews:,} each."
        else:
            yield f"{word} comes {_names(tied)}: {_cite(f'{tied[0].reviews:,}', tied[0])}."


def _costs(ranks: Sequence[Issues], figures: Figures, unit: str) -> Iterator[str]:
    """The cost of the largest problem, and of a smaller one that costs more."""
    problems = [one for tied in ranks for one in tied]
    clear = {one.label: cost for one in problems if (cost := one.clear_cost)}
    if not clear:
        if any(one.cost for one in problems):
            yield "Of the problems with enough ratings to test, none clearly goes with a lower one."
        else:
            yield too_few_ratings(figures, unit)
        return
    gaps = {
        one.label: _cite(f"{rating_gap(cost.value)} {figures.rating_unit}", one)
        for one in problems
        if (cost := one.clear_cost)
    }
    leaders = (one for one in ranks[0] if one.label in clear)
    if first := max(leaders, key=lambda one: clear[one.label].value, default=None):
        lower = lower_rating(figures, first.label, clear[first.label].value, "problems")
        yield f"{unit.capitalize()}s that report {_names([first])} are rated {lower}."
    # By the interval's lower end: among many small issues, the highest estimate is partly chance.
    bar = max((float(rating_gap(one.cost.value)) for one in ranks[0] if one.cost), default=0)
    smaller = (one for one in problems[len(ranks[0]) :] if one.label in clear)
    costlier = (one for one in smaller if float(rating_gap(clear[one.label].value)) > bar)
    if other := max(costlier, key=lambda one: clear[one.label].low, default=None):
        start = f"{_names([other])} is smaller ({_cite(counted(other.reviews, unit), other)}), but"
        if first:
            yield f"{start} its adjusted cost is higher: {gaps[other.label]}."
        else:
            gap = gaps[other.label]
            yield f"{start} goes with a rating {gap} lower, adjusted for other problems."


def digest(issues: IssueFigures, topics: Figures, unit: str, filters: Sequence[str] = ()) -> Cited:
    """What to fix, what it costs, what changed, what people ask for and what they value.

    Args:
        issues: The run's issues.
        topics: The figures of its topics, for where no problem is large enough to name.
        unit: What a review is called.
        filters: The conditions that the counted reviews meet.
    """
    where = f" where {', '.join(filters)}" if filters else ""
    sentences = [f"{cite(counted(topics.reviews, unit), topics.reviews, {})}{where} analysed."]
    if ranks := _ranks(issues.of_kind("problem")):
        sentences += [_leaders(ranks[0], "most reported problem", unit), *_runners_up(ranks)]
        sentences += _costs(ranks, issues.figures, unit)
    else:
        sentences.append(too_few(topics, unit))
    lead = issues.or_topics(topics)
    sentences += [*promoters(lead), *news(lead, unit)]
    if new := [f"{_names([one])} ({_cite(f'{one.reviews:,}', one)})" for one in issues.new]:
        sentences.append(f"New since the topics file was made: {listing(new)}.")
    for kind in ("request", "praise"):
        if ranks := _ranks(issues.of_kind(kind)):
            sentences.append(_leaders(ranks[0], f"commonest {kind}", unit))
    said = list(filter(None, sentences))
    return Cited(" ".join(said) if said[1:] else "")
