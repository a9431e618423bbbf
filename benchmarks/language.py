"""Where real reviews go, by their language: to which model, or to none.

`languages.json` has model-labelled rows of the banking apps' reviews: those of up to five words,
and any in a language that is not read. They are odd rows. The even ones served to set the weights.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from aspectly.reading.corpus import Corpus, Source
from aspectly.text.language import ENGLISH, identify
from aspectly.text.language_names import language_name
from aspectly.text.word_languages import word_languages
from recipe.common import arguments, print_markdown, reviews
from recipe.word_languages import MIXED, TABLES, is_held_out

_SHORT = 5
_LABELLED = Path(__file__).parents[1] / "recipe/labelled/languages"
_ENGLISH = ("amazon-stars/iphone-xr-amazon-in.csv", "unlabelled/restaurants-zomato.csv.gz")
# Each text with its language, or `other`.
Texts = list[tuple[str, str]]


def _sets(data: Path) -> Iterator[tuple[str, Texts]]:
    apps = [one.texts[0].text if one.texts else "" for one in Corpus([Source.open(data / MIXED)])]
    labels = json.loads(Path(__file__).with_name("languages.json").read_bytes())
    labelled = [(apps[row], code) for code, rows in labels.items() for row in rows]
    yield "Apps, short, English", [one for one in labelled if one[1] == ENGLISH]
    yield "Apps, short, the other six", [x for x in labelled if x[1] not in (ENGLISH, "other")]
    yield "Apps, any other language", [one for one in labelled if one[1] == "other"]
    for path in sorted(_LABELLED.glob("*-banking.jsonl")):
        rows = sorted({json.loads(line)["row"] for line in path.read_bytes().splitlines()})
        code = path.name[:2]
        yield (
            f"Apps, {language_name(code)}",
            [(apps[x], code) for x in rows if is_held_out(apps[x])],
        )
    files = [(code, TABLES[code][0]) for code in ("de", "fr", "pt")]
    for code, name in [*files, *((ENGLISH, name) for name in _ENGLISH)]:
        texts = [(text, code) for text in reviews(data / name)[1::2] if is_held_out(text)]
        title = f"{Path(name).name.partition('.')[0]}, taken as {language_name(code)}"
        short = [one for one in texts if len(one[0].split()) <= _SHORT and code in (ENGLISH, "de")]
        yield title, [one for one in texts if one not in short]
        if short:
            yield "Its short ones, apart", short


def _row(name: str, texts: Texts) -> tuple[object, ...]:
    read, start = word_languages().languages, time.process_time()
    found = [identify(text) for text, _ in texts]
    microseconds = (time.process_time() - start) / len(texts) * 1e6
    english = sum(one.language == ENGLISH and not one.is_doubtful for one in found)
    codes = [one.language if one.language in read else "other" for one in found]
    unread = codes.count("other")
    right = sum(code == gold for code, (_, gold) in zip(codes, texts, strict=True))
    return (
        name,
        len(texts),
        english,
        len(texts) - english - unread,
        unread,
        right,
        round(microseconds),
    )


def main() -> None:
    """Print the table. No word of these texts was counted in the identifier's table."""
    data = arguments(__doc__).parse_args().data
    identify("Ładowanie")
    header = (
        "Texts",
        "How many",
        "English model",
        "Multilingual",
        "Not read",
        "Right code",
        "CPU µs",
    )
    print_markdown(header, (_row(name, texts) for name, texts in _sets(data)))


if __name__ == "__main__":
    main()
