"""A run's issues, each with its figures. They are counted just as topics are."""

from collections.abc import Sequence
from dataclasses import dataclass

from aspectly.insights.changes import Change
from aspectly.insights.counting import count_labels
from aspectly.insights.figures import Figures
from aspectly.insights.findings import latest_changes
from aspectly.insights.groups import Comparison, Groups
from aspectly.insights.intervals import Interval
from aspectly.insights.labels import LabelSet
from aspectly.insights.ratings import STARS, Scale
from aspectly.insights.typical import Quote, typical_quotes
from aspectly.issues.issue import Issue
from aspectly.store.files import Store


@dataclass(frozen=True)
class CountedIssue:
    """An issue that has reviews.

    Attributes:
        label: Its position in the arrays of its `Figures`.
        cost: In rating. Only a problem with enough rated reviews has one.
        rating_gap: How much lower its reviews are rated than the rest, not adjusted.
        nps_cost: The points that it takes off the Net Promoter Score.
        trend: Its rise or fall that still holds.
        changes: The latest first.
        quotes: The most typical first.
    """

    issue: Issue
    label: int
    reviews: int
    share: Interval
    cost: Interval | None
    rating_gap: float | None
    nps_cost: Interval | None
    trend: Change | None
    changes: Sequence[Change]
    quotes: Sequence[Quote]

    @property
    def clear_cost(self) -> Interval | None:
        """Its cost, if that is clearly above zero."""
        return self.cost if self.cost and self.cost.low > 0 else None

    @property
    def side(self) -> str:
        """The side of groups and periods that counts it: `complaints` or `praise`."""
        return "praise" if self.issue.kind == "praise" else "complaints"

    def among(self, groups: Groups) -> Comparison:
        """The comparison of groups that holds it."""
        return groups.praise if self.side == "praise" else groups.complaints


class IssueFigures:
    """`listed` has problems, then praise, then requests, the largest of each kind first."""

    def __init__(
        self, store: Store, issues: Sequence[Issue], by: Sequence[str], scale: Scale = STARS
    ) -> None:
        named = {one.name: one for one in issues}
        kinds, topics = {x.name: x.kind for x in issues}, {x.name: x.topic for x in issues}
        labels = LabelSet("issue", sorted(named), kinds=kinds, topics=topics)
        self.figures = figures = Figures(count_labels(store, labels, by, drops_unused=True), scale)
        quotes, shares = typical_quotes(store), figures.share(figures.mentions)
        trends = {one.label: one for one in (figures.timeline.trends if figures.timeline else ())}
        self.changes = figures.timeline.changes if figures.timeline else []
        self.listed = [
            CountedIssue(
                named[name],
                i,
                int(figures.mentions[i]),
                shares.at(i),
                figures.cost(i),
                figures.rating_gap(i),
                figures.nps_cost(i),
                trends.get(i),
                [one for one in self.changes if one.label == i],
                quotes[name],
            )
            for i, name in enumerate(figures.labels)
        ]

    def or_topics(self, topics: Figures) -> Figures:
        """The figures to lead with: those of the issues, if there are any."""
        return self.figures if self.listed else topics

    def of_kind(self, kind: str) -> list[CountedIssue]:
        """The largest first."""
        return [one for one in self.listed if one.issue.kind == kind]

    def under(self, topic: str) -> list[CountedIssue]:
        """A topic's issues, in the order of `listed`."""
        return [one for one in self.listed if one.issue.topic == topic]

    @property
    def new(self) -> list[CountedIssue]:
        """Those that the run's topics file did not have."""
        return [one for one in self.listed if one.issue.is_new]

    @property
    def latest_changes(self) -> list[tuple[CountedIssue, Change]]:
        """Every change with its issue, in the order of `findings.latest_changes`."""
        return [(self.listed[one.label], one) for _, one in latest_changes(self.figures)]

    def higher_in(self, one: CountedIssue) -> tuple[int, int] | None:
        """The column and the group whose share is most surely above the rest's, if any is."""
        found = []
        for column, groups in enumerate(self.figures.groups):
            side = one.among(groups)
            is_clear = side.sign[:, one.label] > 0
            found += [(-side.gap.low[g, one.label], column, int(g)) for g in is_clear.nonzero()[0]]
        return min(found)[1:] if found else None
