"""Find a given term in a text, and tell where a clause cannot end."""

import re

from aspectly.opinion import Offsets

# A clause that ends with one of these was cut a word too late or too early.
DANGLING_WORDS = (
    "a an and as but for is of or the to was with "
    "aber de der des di e ed een en et ma maar mais mas pero que und y"
).split()


def find_term(text: str, term: str, prefer_case: bool = True) -> Offsets | None:
    """The first place where the term stands as whole words, in its own case if preferred."""
    words = term.split()
    if not words:
        return None
    pattern = r"(?<![^\W_])" + r"\s+".join(map(re.escape, words)) + r"(?![^\W_])"
    match = (prefer_case and re.search(pattern, text)) or re.search(pattern, text, re.IGNORECASE)
    return match.span() if match else None
