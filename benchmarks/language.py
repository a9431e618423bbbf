"""How many reviews in other languages are marked, and how many English ones by mistake."""

import json
import time
from pathlib import Path

from aspectly.reading.corpus import Corpus, Source
from aspectly.text.language import detect_language
from recipe.common import arguments, print_markdown, reviews

_ENGLISH = ("unlabelled/clothing.csv.gz", "amazon-stars/iphone-xr-amazon-in.csv")
_FOREIGN = ("fr-insurance", "de-energy-app", "pt-shop")


def _row(name: str, texts: list[str]) -> tuple[str, int, str, str]:
    start = time.process_time()
    marked = sum(detect_language(text) != "en" for text in texts)
    microseconds = (time.process_time() - start) / len(texts) * 1e6
    return name, len(texts), f"{marked / len(texts):.2%}", f"{microseconds:.0f}"


def main() -> None:
    """Print the table. The odd rows of the labels served to choose the method; these are even."""
    data = arguments(__doc__).parse_args().data
    labels = json.loads(Path(__file__).with_name("languages.json").read_bytes())
    apps = list(Corpus([Source.open(data / "unlabelled/apps-banking.csv.gz")]))
    sets = {
        f"App reviews, model-labelled {name}": [apps[i].texts[0].text for i in rows if i % 2 == 0]
        for name, rows in labels.items()
    }
    for name in _ENGLISH:
        sets[f"{name}, taken as English"] = reviews(data / name)
    for name in _FOREIGN:
        path = data / f"other-languages/unlabelled/{name}.csv.gz"
        sets[f"{name}, taken as foreign"] = reviews(path)
    for language in ("es", "nl"):
        path = data / f"other-languages/m-absa/restaurant/{language}/test.txt"
        lines = path.read_text("utf-8").splitlines()
        sets[f"M-ABSA's restaurants, {language}"] = [line.partition("####")[0] for line in lines]
    detect_language("Esto carga los modelos")
    rows = (_row(name, texts) for name, texts in sets.items())
    print_markdown(("Texts", "How many", "Marked", "CPU µs a text"), rows)


if __name__ == "__main__":
    main()
