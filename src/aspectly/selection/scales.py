"""Refuse to pool ratings that are on different scales."""

import re
from collections.abc import Mapping

from aspectly.errors import InputError
from aspectly.reading.names import plain_name
from aspectly.store.database import Database

_TOPS = (5, 10)
_TOO_FEW_TO_TELL = 3
_OUT_OF_TEN = re.compile(r"\b(?:nps|how likely)\b")


def check_rating_scales(database: Database, reviews: str, columns: Mapping[str, str]) -> None:
    """Refuse inputs of which one is rated up to 5, or up to 10, and another beyond.

    Args:
        database: Where the tables are.
        reviews: The reviews of all the inputs.
        columns: The name of each input's rating column.

    Raises:
        InputError: The scales differ.
    """
    ranges = database.rows(
        f"""
        SELECT source, min(rating), max(rating), count(*) FROM {reviews}
        WHERE rating IS NOT NULL GROUP BY source ORDER BY max(rating) DESC, source
        """
    )
    if not ranges:
        return
    widest, _, widest_top, _ = ranges[0]
    for source, lowest, highest, count in ranges[1:]:
        name = plain_name(columns[source])
        is_same_column = name == plain_name(columns[widest])
        # A few unhappy answers to a question out of ten may all be low. Stars start at one.
        may_go_higher = is_same_column and (count < _TOO_FEW_TO_TELL or lowest == 0)
        for top in _TOPS:
            is_excused = top == _TOPS[0] and (may_go_higher or _OUT_OF_TEN.search(name))
            if highest <= top < widest_top and not is_excused:
                raise InputError(
                    f"{source} is rated up to {top}, and {widest} beyond. "
                    "Analyse them apart, or leave the ratings out with --rating ''."
                )
