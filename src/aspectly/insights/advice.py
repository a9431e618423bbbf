"""What to say of complaints where no issue can speak for them."""

from aspectly.insights.citing import Cited, cite
from aspectly.insights.figures import Figures
from aspectly.insights.sentences import lower_rating, news, promoters, too_few_ratings
from aspectly.insights.wording import counted, listing
from aspectly.issues.discovery import FEWEST_REVIEWS

_NAMED_TERMS = 5


def _complaints(figures: Figures, topic: int) -> dict[str, str]:
    return {"topic": figures.labels[topic], "polarity": "complaints"}


def _criticised_terms(figures: Figures, unit: str) -> str:
    """The terms themselves, since a topic may be named after one that everybody praises."""
    specific = range(figures.counted.labels.causes)
    terms = [(*one, i) for i in specific for one in figures.terms(i, _NAMED_TERMS, is_praise=False)]
    terms.sort(key=lambda one: (-one[1], one[0]))
    named: list[str] = []
    for term, count, topic in terms[:_NAMED_TERMS]:
        number = f"{count:,}" if named else counted(count, unit)
        named.append(
            f"{term} ({cite(number, count, _complaints(figures, topic) | {'term': term})})"
        )
    return f"Criticised terms include {listing(named, _NAMED_TERMS)}." if named else ""


def too_few(figures: Figures, unit: str) -> str:
    """For a run in which nothing is criticised often enough to lead. Empty with no complaints."""
    if not figures.complaints.any():
        return ""
    start = f"Too few {unit}s report the same problem to say what to fix first"
    return f"{start}: that takes {FEWEST_REVIEWS}. {_criticised_terms(figures, unit)}".strip()


def _topic_to_fix(figures: Figures, unit: str) -> str:
    def opening(words: str, topic: int) -> str:
        return cite(words, figures.complaints[topic], _complaints(figures, topic))

    commonest = figures.top(False, figures.ranked)
    if not commonest:
        return ""
    most = figures.complaints[commonest[0]]
    if most < FEWEST_REVIEWS:
        return too_few(figures, unit)
    tied = [opening(figures.labels[i], i) for i in commonest if figures.complaints[i] == most]
    topic = commonest[0] if figures.costliest is None else figures.costliest
    count = f"{figures.complaints[topic]:,} of {counted(figures.reviews, unit)}"
    if figures.costliest is None and tied[1:]:
        return f"{listing(tied)} are tied as the most criticised topics, each in {count}."
    name, terms = figures.labels[topic], [x for x, _ in figures.terms(topic, 3, is_praise=False)]
    parts = f" ({', '.join(terms)})" if terms and terms != [name.lower()] else ""
    start = f"Look at {name}{parts} first. It is criticised in {opening(count, topic)}."
    if (cost := figures.cost(topic)) and figures.costliest is not None:
        return f"{start} Those are rated {lower_rating(figures, topic, cost.value, 'complaints')}."
    if not any(map(figures.cost, commonest)):
        return f"{start} {too_few_ratings(figures, unit)}".strip()
    return f"{start} Of the topics with enough ratings to test, none clearly goes with a lower one."


def what_to_fix(figures: Figures, unit: str) -> Cited:
    """A topic: by complaints times their cost where a cost is clear, or else by complaints.

    The Net Promoter Score and the latest changes follow.
    """
    sentences = [_topic_to_fix(figures, unit), *promoters(figures), *news(figures, unit)]
    return Cited(" ".join(filter(None, sentences)))
