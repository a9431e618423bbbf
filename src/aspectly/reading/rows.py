"""Tell a review from a row of totals, a broken line or a spreadsheet's error."""

import re
from collections.abc import Collection, Sequence

from aspectly.disk.limits import LONGEST_TEXT
from aspectly.reading.table import UNSAVED_FORMULA, Carried, Short, Unreadable

_TOTAL = (
    r"(?:grand |sub-? ?)?total[se]?(?: general| geral| général)?|gesamt(?:ergebnis|summe)?|summe|"
    r"(?:eind)?totaal"
)
_STATISTIC = r"sum|count|average|avg|mean|median|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde?"
_LABEL = re.compile(
    rf"\s*(?:(?P<total>{_TOTAL})|{_STATISTIC}|(?P<group>.{{1,60}}) (?:total|count))"
    r"(?P<noun> (?:rating|score|reviews|responses|rows))?"
    r"(?P<figure>:? *\(?[\d.,]+(?: \w+)?\)?|:)?\s*",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"\s*(?:n ?= ?\d+|[\d.,]+ (?:reviews|responses|rows|comments))\s*", re.IGNORECASE
)
_FOOTER = re.compile(
    r"\s*(?:(?:report |data )?(?:exported|generated|downloaded|printed) (?:by|on|at|from)\b.*\d.*"
    r"|page \d+ of \d+|\(?\d+ (?:rows?|records?|row\(s\))(?: \w+)?\)?|applied filters:.*"
    r"|(?:copyright|©) .*\d{4}.*|confidential information - do not distribute|end of report)\s*",
    re.IGNORECASE | re.DOTALL,
)
_FIGURE = re.compile(r"\s*[\d.,]+\s*")
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"[^\W\d_]{2} [^\W\d_]")
_ERRORS = frozenset(
    "#NAME? #VALUE! #REF! #DIV/0! #NUM! #NULL! #N/A #SPILL! #CALC! #ERROR! #WERT! #NOM? #¿NOMBRE? "
    f"#NOME? #NAAM? {UNSAVED_FORMULA}".split()
)


def is_error(cell: str) -> bool:
    """Whether a spreadsheet put an error in place of the cell's text."""
    return cell in _ERRORS


def is_text(cell: str) -> bool:
    """Whether a cell has something to analyse. A text merged over several rows was written once."""
    return bool(cell.strip()) and not is_error(cell) and not isinstance(cell, Carried)


def _is_unlabelled_total(cells: Sequence[str], texts: Sequence[str]) -> bool:
    """Nothing but figures, and a count or a label for the text."""
    filled = [cell for cell in cells if cell.strip()]
    if not any(text in filled for text in texts):
        return False
    labels = (_LABEL.fullmatch(cell) for cell in filled if not _FIGURE.fullmatch(cell))
    return len(filled) > 1 and all(
        x and not x["group"] and (x["total"] or x["noun"]) for x in labels
    )


def is_summary(cells: Sequence[str], text_columns: Collection[int]) -> bool:
    """Whether a row holds totals or an export's footer. "Total" may also be a firm's name."""
    first = next((i for i, cell in enumerate(cells) if cell.strip()), None)
    if first is None:
        return False
    if _FOOTER.fullmatch(cells[first]):
        return len(cells) > 1 and not any(map(str.strip, cells[first + 1 :]))
    if not (label := _LABEL.fullmatch(cells[first])):
        return first > 0 and _is_unlabelled_total(cells[first:], [cells[i] for i in text_columns])
    # In the text's own column, "Average" is a review.
    is_plain = label["total"] or label["noun"] or ":" in (label["figure"] or "")
    if first in text_columns and (label["group"] or not is_plain):
        return False
    rest = [x for x in cells[first + 1 :] if _LETTER.search(x) and not is_error(x)]
    return all(_COUNT.fullmatch(cell) or _LABEL.fullmatch(cell) for cell in rest)


def _is_stray_line(row: Short, text_columns: Collection[int]) -> bool:
    """Prose in a line that stops before the text, or a line whose text is only a number."""
    texts = [row[i] for i in text_columns if i < row.length]
    has_prose = any(map(_WORDS.search, row))
    return has_prose and not any(map(_LETTER.search, texts))


def row_status(cells: Sequence[str], width: int, text_columns: Collection[int]) -> str:
    """A row's status, as far as reading can tell.

    Args:
        cells: The row, as its table gave it.
        width: The number of the table's columns.
        text_columns: The positions of the texts.

    Returns:
        "ok", or the key in `aspectly.review.SKIPPED` of the reason not to analyse it.
    """
    if is_summary(cells, text_columns):
        return "summary"
    if isinstance(cells, Unreadable):
        return "unreadable"
    if len(cells) > width:
        return "too_many_cells"
    if isinstance(cells, Short) and _is_stray_line(cells, text_columns):
        return "unreadable"
    texts = [cells[i] for i in text_columns if is_text(cells[i])]
    if not texts:
        return "unreadable" if any(is_error(cells[i]) for i in text_columns) else "empty"
    return "too_long" if max(map(len, texts)) > LONGEST_TEXT else "ok"
