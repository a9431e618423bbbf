"""Find a given term in a text."""

import re

from aspectly.opinion import Offsets


def find_term(text: str, term: str, prefer_case: bool = True) -> Offsets | None:
    """The first place where the term stands as whole words, in its own case if preferred."""
    words = term.split()
    if not words:
        return None
    pattern = r"(?<![^\W_])" + r"\s+".join(map(re.escape, words)) + r"(?![^\W_])"
    match = (prefer_case and re.search(pattern, text)) or re.search(pattern, text, re.IGNORECASE)
    return match.span() if match else None
