"""A column's ratings as a whole: their scale, and what its words stand for."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from aspectly.reading.names import plain_name
from aspectly.reading.values import parse_rating, stated_top


def _steps(*steps: str) -> dict[str, int]:
    return {word: at for at, step in enumerate(steps, start=1) for word in step.split("|")}


def _two_sided(bad: str, middle: str, good: str) -> dict[str, int]:
    def graded(degrees: str, words: str) -> str:
        pairs = ((degree, word) for degree in degrees.split("|") for word in words.split("|"))
        return "|".join(f"{degree} {word}".strip() for degree, word in pairs)

    strong = "very|extremely|strongly|highly|completely|totally|sehr|tres|muy|muito|molto|zeer|heel"
    mild = "|somewhat|fairly|quite|slightly|rather|mostly|eher|plutot|algo|abbastanza|redelijk"
    neutral = f"neutral|neutre|neutro|neutrale|neutraal|undecided|{middle}"
    return _steps(
        graded(strong, bad), graded(mild, bad), neutral, graded(mild, good), graded(strong, good)
    )


_TERRIBLE = "terrible|awful|very poor|very bad|sehr schlecht|tres mauvais|muy malo|pessimo|pesimo"
_POOR = "poor|bad|schlecht|mauvais|malo|ruim|scarso|slecht"
_FAIR = "fair|average|ok|okay|neutral|mittel|befriedigend|moyen|regular|nella media|gemiddeld"
_GOOD = "good|gut|bon|bien|bueno|bom|buono|goed"
_VERY_GOOD = "very good|great|sehr gut|tres bon|tres bien|muy bueno|muito bom|molto buono|zeer goed"
_EXCELLENT = "excellent|amazing|ausgezeichnet|excelente|otimo|eccellente|ottimo|uitstekend"
# One word stands at different steps of different scales, so a column's words choose the scale.
_WORD_SCALES = (
    _two_sided(
        "dissatisfied|unsatisfied|unhappy|unzufrieden|insatisfait|insatisfecho|insatisfeito|"
        "insoddisfatto|ontevreden",
        "neither satisfied nor dissatisfied|neither dissatisfied nor satisfied|teils teils",
        "satisfied|happy|zufrieden|satisfait|satisfecho|satisfeito|soddisfatto|tevreden",
    ),
    _two_sided("unlikely", "neither likely nor unlikely|neither unlikely nor likely", "likely"),
    _two_sided("disagree", "neither agree nor disagree", "agree"),
    _two_sided(
        "bad|negative", "neither good nor bad|neither positive nor negative", "good|positive"
    ),
    _steps(_TERRIBLE, _POOR, _FAIR, _GOOD, _EXCELLENT),
    _steps(_TERRIBLE, _POOR, _FAIR, _GOOD, _VERY_GOOD),
    _steps(_POOR, _FAIR, _GOOD, _VERY_GOOD, _EXCELLENT),
    _steps(_TERRIBLE, _POOR, _FAIR, _VERY_GOOD, _EXCELLENT),
    *(
        _steps(
            f"not at all {word}",
            f"not so {word}|not very {word}|slightly {word}",
            f"somewhat {word}|moderately {word}",
            f"very {word}",
            f"extremely {word}|completely {word}",
        )
        for word in ("satisfied", "likely")
    ),
)
_STARS, _SEVEN_POINTS, HIGHEST_USUAL_RATING, _PERCENT = 5, 7, 10, 100
_ENOUGH_RATINGS = 30
_NEARLY_ALL = 0.9
_MOST_CELLS = 0.8


def is_rating_word(cell: str) -> bool:
    """Whether a cell is a step of a known scale, such as "Very satisfied"."""
    words = plain_name(cell)
    return any(words in scale for scale in _WORD_SCALES)


class MixedScalesError(ValueError):
    """A column's ratings state different scales. The message lists them."""


@dataclass(frozen=True)
class RatingScale:
    """How a column's cells become ratings.

    Attributes:
        top: The highest rating of the scale, or `None` if the column has no ratings.
        words: The rating that each word stands for, if the ratings are words.
    """

    top: float | None = None
    words: Mapping[str, int] = field(default_factory=dict)

    def rating(self, cell: str) -> float | None:
        """A cell's rating. One off the scale, such as the code 99 or -1, means none."""
        if self.words:
            step = self.words.get(plain_name(cell))
            return None if step is None else float(step)
        rating = parse_rating(cell)
        if rating is None or self.top is None or math.isinf(self.top):
            return rating
        return rating if 0 <= rating <= self.top and stated_top(cell) in (None, self.top) else None


def _word_scale(cells: Counter[str]) -> RatingScale | None:
    words = Counter[str]()
    for cell, count in cells.items():
        words[plain_name(cell)] += count
    best = max(_WORD_SCALES, key=lambda scale: sum(words[word] for word in scale))
    is_in_words = 2 * sum(words[word] for word in best) > cells.total()
    return RatingScale(_STARS, best) if is_in_words else None


def _likely_top(ratings: Counter[float]) -> float:
    """The top of a scale that no cell states."""

    def between(low: float, high: float) -> int:
        return sum(count for rating, count in ratings.items() if low <= rating <= high)

    if between(0, HIGHEST_USUAL_RATING) < _MOST_CELLS * ratings.total():
        return _PERCENT if between(0, _PERCENT) >= _NEARLY_ALL * ratings.total() else math.inf
    # Out of ten, fours and fives never outnumber all higher ratings tenfold.
    if 10 * (between(0, HIGHEST_USUAL_RATING) - between(0, _STARS)) <= between(4, _STARS):
        return _STARS
    is_to_seven = between(1, _SEVEN_POINTS) == ratings.total() >= _ENOUGH_RATINGS
    return _SEVEN_POINTS if is_to_seven else HIGHEST_USUAL_RATING


def find_scale(cells: Counter[str], is_net_promoter: bool = False) -> RatingScale:
    """Work out a column's scale.

    Args:
        cells: How often each filled cell occurs in the column.
        is_net_promoter: Whether the column's name says that it runs from 0 to 10.

    Returns:
        The scale that nearly all of the ratings are on.

    Raises:
        MixedScalesError: Some ratings are out of 5, say, and others out of 10.
    """
    if scale := _word_scale(cells):
        return scale
    ratings, tops = Counter[float](), Counter[int]()
    for cell, count in cells.items():
        if (rating := parse_rating(cell)) is not None:
            ratings[rating] += count
            if top := stated_top(cell):
                tops[top] += count
    if not ratings:
        return RatingScale()
    if tops and max(tops.values()) < _NEARLY_ALL * tops.total():
        raise MixedScalesError(" and ".join(f"out of {top}" for top in sorted(tops)))
    if 2 * tops.total() >= ratings.total():
        return RatingScale(tops.most_common(1)[0][0])
    return RatingScale(HIGHEST_USUAL_RATING if is_net_promoter else _likely_top(ratings))
