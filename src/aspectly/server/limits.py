"""What one server takes on in one request."""

BODY_BYTES = 1_000_000
TEXTS = 1000
ASPECTS = 50
# Each asked aspect costs a pass over its text.
ASKED_CHARACTERS = 1_000_000
EXPLAINED_CHARACTERS = 10_000
