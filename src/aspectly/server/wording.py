"""Messages in the page's words: its controls, and the user's own names for files."""

from collections.abc import Mapping
from pathlib import Path

from aspectly.errors import reworded

_CONTROLS = {
    "text": "“Use as: Text”",
    "likes": "“Text: likes”",
    "dislikes": "“Text: dislikes”",
    "rating": "“Use as: Rating”",
    "date": "“Use as: Date”",
    "sheet": "the choice of sheets",
}
_ORDERS = {"dmy": "“Day first”", "mdy": "“Month first”", "ymd": "“Year first”"}
# Where the page has no control of the same job, the advice itself differs.
_REPHRASED = {
    "give --date-order": "choose --date-order",
    " or dmy or mdy": " or another order",
    " or dmy": " or --date-order dmy",
    " or mdy": " or --date-order mdy",
    " (repeat it for several)": "",
    "pass it to --text": "choose --text",
    "name the text column with --text": "call the column of reviews “text”",
    "with --rating ''": "by setting their column to “Not used”",
    "(see --encoding)": "(save the file as UTF-8)",
    "; `analyze` also takes --encoding": "",
    "Wait, or use another -o": "Try again when it has finished",
    "Choose another --format": "Download the CSV instead",
    "also in a later run": "also in a later file",
    "the same command then goes on": "then try again",
    " Give a folder that `aspectly analyze` wrote.": "",
}


def for_page(message: object, names: Mapping[Path, str] | None = None) -> str:
    """A message that was written for the command line. `names` replace the server's paths."""

    def control(option: str, value: str | None) -> str:
        return _ORDERS.get(value or "") or _CONTROLS.get(option, option.replace("-", " "))

    text = str(message)
    for words, own in _REPHRASED.items():
        text = text.replace(words, own)
    text = reworded(text, control)
    for path, name in (names or {}).items():
        text = text.replace(str(path), name)
    return text
