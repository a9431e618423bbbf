"""Analysed reviews on their way to a folder."""

from dataclasses import dataclass
from typing import Any

from aspectly.insights.ratings import STARS, Scale
from aspectly.reading.names import RECOMMENDING, plain_name


@dataclass(frozen=True)
class Run:
    """The reviews and opinions of a run, with the record of how they were made.

    Attributes:
        reviews: The name of a view with the columns of `REVIEW_INPUT`, and `selected`.
        opinions: The name of a view with the columns of `OPINIONS`.
        columns: The names of each review's cells.
        record: What `run.json` says of the inputs, the model and the filters.
    """

    reviews: str
    opinions: str
    columns: list[str]
    record: dict[str, Any]

    @property
    def inputs(self) -> list[dict[str, Any]]:
        """Each input's name, as `path`, and the columns chosen in it."""
        return list(self.record["inputs"])

    @property
    def by(self) -> list[str]:
        """The columns that any input is grouped by."""
        return list(dict.fromkeys(name for one in self.inputs for name in one.get("by", ())))

    @property
    def unit(self) -> str:
        """What a review is called."""
        return "turn" if all(one.get("transcript") for one in self.inputs) else "review"

    @property
    def scale(self) -> Scale:
        """What the ratings mean. All rated inputs have the same top."""
        if not (rated := [one for one in self.inputs if one.get("rating_scale")]):
            return STARS
        top = float(rated[0]["rating_scale"])
        questions = (plain_name(one.get("rating_question") or one["rating"]) for one in rated)
        return Scale(top, top == 10 and all(map(RECOMMENDING.search, questions)))
