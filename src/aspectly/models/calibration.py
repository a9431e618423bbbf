"""From a network's score for an opinion to the chance that it is right."""

import math
from collections.abc import Mapping, Sequence

from aspectly.models.decoding import Found
from aspectly.models.tokens import NO_SPAN

# For each kind of opinion, a slope and an intercept on the log odds. A kind with none is let be.
Calibration = Mapping[str, Sequence[float]]


def kind_of(has_aspect: bool, has_expression: bool) -> str:
    """The name that `Thresholds` has for this kind of opinion."""
    return "mention" if not has_expression else "pair" if has_aspect else "unnamed"


def log_odds(chance: float) -> float:
    """Finite also at 0 and 1."""
    return math.log((chance + 1e-4) / (1 - chance + 1e-4))


def calibrated(found: Found, calibration: Calibration) -> Found:
    """The opinion with its confidence put right."""
    line = calibration.get(kind_of(found.aspect != NO_SPAN, found.expression != NO_SPAN))
    if not line:
        return found
    odds = line[0] * log_odds(found.confidence) + line[1]
    return found._replace(confidence=round(1 / (1 + math.exp(-odds)), 4))
