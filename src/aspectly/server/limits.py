"""What one server takes on."""

from dataclasses import dataclass

BODY_BYTES = 1_000_000
TEXTS = 1000
ASPECTS = 50
# Each asked aspect costs a pass over its text.
ASKED_CHARACTERS = 1_000_000
EXPLAINED_CHARACTERS = 10_000


@dataclass(frozen=True)
class Limits:
    """The limits that `aspectly serve` has options for."""

    queue: int = 128
    upload_megabytes: int = 200
    uploads: int = 20
    keep_minutes: float = 60
