"""Analysed reviews on their way to a folder."""

import re
from dataclasses import dataclass
from typing import Any

from aspectly.insights.ratings import STARS, Scale
from aspectly.reading.names import RECOMMENDING, plain_name
from aspectly.store.database import Database

_TO_TEN = re.compile(r"\b[01]\b.*\b10\b")
# A shorter scale may have a few 8s or 9s, as codes for "don't know".
_PER_STRAY_CODE = 10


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

    def scale(self, database: Database) -> Scale:
        """What the ratings mean. All rated inputs have the same top."""
        if not (rated := [one for one in self.inputs if one.get("rating_scale")]):
            return STARS
        top = float(rated[0]["rating_scale"])
        questions = [plain_name(one.get("rating_question") or one["rating"]) for one in rated]
        if top != 10 or not all(map(RECOMMENDING.search, questions)):
            return Scale(top)
        # The top may be a guess. On a shorter scale, the best answers would count as detractors.
        is_stated = all(map(_TO_TEN.search, questions))
        return Scale(top, is_stated or self._has_high_ratings(database))

    def _has_high_ratings(self, database: Database) -> bool:
        ((high, middle),) = database.rows(
            "SELECT count(*) FILTER (rating > 7), count(*) FILTER (rating BETWEEN 4 AND 7) "
            f"FROM {self.reviews}"
        )
        return bool(_PER_STRAY_CODE * high > middle)
