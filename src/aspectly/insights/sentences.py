"""The summary's sentences that serve issues and topics alike. They carry the marks of `cite`."""

from collections.abc import Iterator

from aspectly.insights.citing import Query, cite, cite_change
from aspectly.insights.figures import Figures
from aspectly.insights.findings import latest_changes, no_change
from aspectly.insights.labels import Subject
from aspectly.insights.wording import net_promoter_words, rating_gap

_NAMED_CHANGES = 2


def _named(subject: Subject) -> str:
    return f'"{subject.issue}"' if subject.issue else subject.name


def _query(subject: Subject) -> Query:
    side = "praise" if subject.kind == "praise" else "complaints"
    return {"issue": subject.issue} if subject.issue else {"topic": subject.topic, "polarity": side}


def _cite_complaints(words: str, figures: Figures, label: int) -> str:
    subject = figures.counted.labels.subjects[label, False]
    return cite(words, figures.complaints[label], _query(subject))


def too_few_ratings(figures: Figures, unit: str) -> str:
    """For a run in which no cost has an estimate. Empty if its ratings could give none."""
    return f"There are too few rated {unit}s to estimate a cost." if figures.costs else ""


def lower_rating(figures: Figures, label: int, cost: float, others: str) -> str:
    """A label's plain gap in rating, and its clear cost, each called what it is."""
    gap = figures.rating_gap(label) or 0
    plain, adjusted = (
        _cite_complaints(f"{rating_gap(x)} {figures.rating_unit}", figures, label)
        for x in (gap, cost)
    )
    if gap <= 0:
        return f"{adjusted} lower only once adjusted for other {others}"
    start = f"{plain} lower than the rest on average"
    return f"{start}, and {adjusted} lower adjusted for other {others}"


def promoters(figures: Figures) -> Iterator[str]:
    """The Net Promoter Score, if there is one, and what takes most off it."""
    if not figures.net_promoter:
        return
    yield f"The Net Promoter Score is {net_promoter_words(figures.net_promoter)}."
    costs = {i: x.value for i in range(figures.ranked) if (x := figures.nps_cost(i)) and x.low > 0}
    if costs:
        label = max(costs, key=costs.__getitem__)
        points = _cite_complaints(f"{rating_gap(costs[label])} NPS points", figures, label)
        name = _named(figures.counted.labels.subjects[label, False])
        yield f"Its largest adjusted cost is {points}: {name}."


def news(figures: Figures, unit: str) -> Iterator[str]:
    """The latest changes, or why there are none."""
    yield no_change(figures, unit)
    for subject, change in latest_changes(figures)[:_NAMED_CHANGES]:
        yield f"{_named(subject)} {cite_change(change, unit, _query(subject))}."
