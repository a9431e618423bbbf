"""Answers in a column of likes or dislikes, for methods that know nothing of columns.

`joint` takes the column's polarity as an input. What it `read` in an answer corrects the others.
"""

from dataclasses import replace

from aspectly.opinion import Opinion


def _has_judging_words(read: list[Opinion]) -> bool:
    return any(x.kind == "opinion" and x.expression and x.expression != x.statement for x in read)


def extracted_in_column(found: list[Opinion], read: list[Opinion], _: int) -> list[Opinion]:
    """A non-answer, a bare item or a wish means what it does only by its column."""
    return found if found and _has_judging_words(read) else read


def asked_in_column(found: list[Opinion], read: list[Opinion], polarity: int) -> list[Opinion]:
    """A non-answer mentions nothing. An aspect that is only named takes the column's polarity."""
    if not read:
        return [replace(one, mentioned=False, strength=0) for one in found]
    is_judged = _has_judging_words(read)
    return [
        replace(one, strength=polarity)
        if one.mentioned and not (is_judged and one.strength)
        else one
        for one in found
    ]
