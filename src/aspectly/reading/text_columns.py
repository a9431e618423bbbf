"""Choose the text columns when the choice is clear, and list the candidates when it is not."""

import re
from collections.abc import Sequence

from aspectly.errors import InputError
from aspectly.reading import names
from aspectly.reading.columns import listed
from aspectly.reading.names import is_text_name, is_usual_text_name, plain_name
from aspectly.reading.ratings import is_rating_word
from aspectly.reading.table import Table
from aspectly.reading.values import restates_stars

Samples = Sequence[Sequence[str]]
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}")
_LETTER = re.compile(r"[^\W\d_]")
_FEWEST_PROSE_WORDS = 3
_OPTION_WORDS = frozenset(
    "a about agree all almost always and applicable apply at bit completely daily day definitely "
    "deal difficult disagree dissatisfied do does don easy every extremely fairly false few "
    "frequently great half important know less likely little lot maybe mixed moderately month "
    "monthly more most much n negative neither neutral never no none nor not occasionally of often "
    "once or positive prefer probably quite rarely really satisfied say seldom slightly some "
    "sometimes somewhat strongly sure t than the time times to too true twice unlikely unsure "
    "usually very week weekly year yes".split()
)
_MOST_OPTIONS = 20
_FEWEST_USES_OF_AN_OPTION = 3


def _is_prose(values: Sequence[str]) -> bool:
    """Several words a cell, and mostly different cells: not a product's name or a date."""
    words = sum(len(_PROSE_WORD.findall(value[:300])) for value in values)
    return words >= _FEWEST_PROSE_WORDS * len(values) > 0 and 2 * len(set(values)) > len(values)


def _may_be_text(values: Sequence[str]) -> bool:
    return 2 * sum(bool(_LETTER.search(value)) for value in values) >= len(values)


def _looks_like_speech(values: Sequence[str]) -> bool:
    """Tells short or repeated reviews from a column of codes such as yes and no."""
    return any(len(value.split()) >= _FEWEST_PROSE_WORDS for value in values)


def _is_closed_question(name: str, values: Sequence[str]) -> bool:
    """Whether the answers were picked from a list: one of a scale, or several of a few options."""
    if not values or any(value.rstrip().endswith((".", "!")) for value in values):
        return False
    if all(_OPTION_WORDS.issuperset(plain_name(x).split()) or is_rating_word(x) for x in values):
        return any(map(_LETTER.search, values))
    picked = [option.strip() for value in values for option in re.split("[;,|]", value)]
    most_options = min(_MOST_OPTIONS, len(picked) / _FEWEST_USES_OF_AN_OPTION)
    return len(set(picked)) <= most_options and not is_usual_text_name(name)


def _is_title(name: str, values: Sequence[str]) -> bool:
    """Whether a column holds the reviewers' own titles, and not a product's or a page's."""
    named = names.TITLE.fullmatch(plain_name(name))
    if not named or not values or named[1]:
        return bool(named and values)
    own = [value for value in values if not restates_stars(value)]
    return 5 * len(set(own)) >= 3 * len(own)


def _likes_and_dislikes(table: Table, values: Samples) -> dict[int, int]:
    """Columns such as pros and cons, if there are both. "Likes" alone is often a count."""
    found = {
        i: polarity
        for polarity, pattern in ((1, names.LIKES), (-1, names.DISLIKES))
        for i in range(len(table.columns))
        if pattern.fullmatch(plain_name(table.meaning(i))) and _may_be_text(values[i])
        if not all(plain_name(value) in ("yes", "no", "true", "false") for value in values[i])
        or not values[i]
    }
    return found if set(found.values()) == {1, -1} and any(values[i] for i in found) else {}


def _refuse_unclear_shapes(table: Table, values: Samples) -> None:
    for name, cells in zip(table.columns, values, strict=True):
        if is_usual_text_name(name) and cells and all(x[:3] in ('[{"', "[]") for x in cells):
            raise InputError(f"{table.path}: {name!r} holds lists. Save one review in each record.")
    if len(values) == 1 and table.may_lack_header and not is_usual_text_name(table.columns[0]):
        raise InputError(
            f"{table.path} has one column, and its first row is {listed(table, [0])}. If that "
            "is the header, pass it to --text. If it is a review, add a first row that says text."
        )


def _body(table: Table, values: Samples, named: list[int], prose: list[int]) -> int:
    """The one column that holds the reviews, among those named as text and those of prose."""
    candidates = [i for i in named if i in prose] or sorted({*named, *prose})
    if len(candidates) > 1 and len(named) == 1 and _looks_like_speech(values[named[0]]):
        candidates = named
    if len(candidates) == 1 and (rivals := [i for i in prose if i != candidates[0]]):
        is_sparse = any(len(values[i]) > 2 * len(values[candidates[0]]) for i in rivals)
        if is_sparse or names.DOUBTFUL_TEXT.fullmatch(plain_name(table.columns[candidates[0]])):
            candidates = sorted([*candidates, *rivals])
    if len(candidates) != 1:
        raise InputError(
            f"Cannot tell which column of {table.path} holds the text. Choose with --text (repeat "
            f"it for several), --likes or --dislikes: "
            f"{listed(table, candidates or range(len(values)))}."
        )
    return candidates[0]


def guess_text_columns(table: Table, values: Samples) -> tuple[dict[int, int], list[str]]:
    """Recognise the columns to analyse.

    Args:
        table: The table.
        values: For each column, a sample of its filled cells.

    Returns:
        Each text column's polarity by its position, and notes on what was passed over.

    Raises:
        InputError: The choice is unclear. The message lists the candidates.
    """
    _refuse_unclear_shapes(table, values)
    columns = table.columns
    if len(columns) == 1:
        return {0: 0}, []
    is_open = [not _is_closed_question(*column) for column in zip(columns, values, strict=True)]
    prose = [i for i, cells in enumerate(values) if is_open[i] and _is_prose(cells)]
    named = [
        i
        for i, name in enumerate(columns)
        if is_text_name(name) and _may_be_text(values[i])
        if not names.REPLY.search(plain_name(name))
        # With no prose elsewhere, "Good" and "Poor" under "review" are the reviews.
        if is_open[i] or (is_usual_text_name(name) and not prose)
    ]
    chosen = _likes_and_dislikes(table, values)
    if chosen:
        others = [i for i in named if i in prose and is_usual_text_name(columns[i])]
        chosen = {i: 0 for i in others if plain_name(columns[i]) != "response"} | chosen
    else:
        chosen = {_body(table, values, named, prose): 0}
    notes = []
    if table.may_lack_header and not named and not any(chosen.values()):
        doubtful = [i for i in chosen if " " in columns[i] and "?" not in table.meaning(i)]
        notes += [
            f"{listed(table, [i])} was taken for a column's name: if it is a review, add a header"
            for i in doubtful
        ]
    for i, name in enumerate(columns):
        if _is_title(name, values[i]) and columns.count(name) == 1:
            chosen.setdefault(i, 0)
    if passed_over := [i for i in prose if i not in chosen]:
        notes.append(f"not analysed: {listed(table, passed_over)} (see --text)")
    return dict(sorted(chosen.items())), notes
