"""How well problems and requests are found, and how often nothing gives nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from aspectly.evaluation.examples import Example
from aspectly.evaluation.scores import Accuracy, Matches
from aspectly.opinion import Offsets, Opinion
from aspectly.text.sentences import split_sentences


def _touches(span: Offsets, others: Iterable[Offsets]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def is_complaint(opinion: Opinion) -> bool:
    """Whether it is negative, and no request."""
    return opinion.strength < 0 and opinion.kind != "request"


@dataclass
class StatementScores:
    """Spans agree if they overlap.

    Attributes:
        reached: Gold problems that some complaint stands in, concrete or not.
        found: Gold problems that a concrete complaint stands in.
        right: Concrete complaints that stand in a gold problem.
        requests: Sentences that hold a request.
        silent: Passages with no label at all that give no complaint.
    """

    reached: Accuracy = field(default_factory=Accuracy)
    found: Accuracy = field(default_factory=Accuracy)
    right: Accuracy = field(default_factory=Accuracy)
    requests: Matches = field(default_factory=Matches)
    silent: Accuracy = field(default_factory=Accuracy)

    def add(self, example: Example, opinions: Sequence[Opinion]) -> None:
        """Count one passage."""
        problems, requests = (
            [one.span for one in example.statements or () if one.kind == kind]
            for kind in ("problem", "request")
        )
        complaints = list(filter(is_complaint, opinions))
        concrete = {one.statement.offsets for one in complaints if one.statement}
        said = [words.offsets for one in complaints if (words := one.expression or one.aspect)]
        for span in problems:
            self.reached.add(_touches(span, [*said, *concrete]))
            self.found.add(_touches(span, concrete))
        for span in concrete:
            self.right.add(_touches(span, problems))
        asked = [x.statement.offsets for x in opinions if x.kind == "request" and x.statement]
        sentences = split_sentences(example.text)
        self.requests.add(*({x for x in sentences if _touches(x, y)} for y in (requests, asked)))
        if example.coverage and not (example.labels or example.statements):
            self.silent.add(not complaints)

    @property
    def problem_f1(self) -> float:
        """In percent."""
        recall, precision = (one.to_dict()["accuracy"] for one in (self.found, self.right))
        return 2 * recall * precision / (recall + precision or 1)
