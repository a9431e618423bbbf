"""How many reviews in other languages are marked, and how many English ones by mistake."""

import json
from pathlib import Path

from aspectly.prediction.batch import in_english
from aspectly.reading.corpus import Corpus, Source
from benchmarks.common import arguments, print_markdown, reviews


def main() -> None:
    """Print the table. The odd rows of the labels served to choose the method; these are even."""
    data = arguments(__doc__).parse_args().data
    labels = json.loads(Path(__file__).with_name("languages.json").read_bytes())
    apps = list(Corpus([Source.open(data / "unlabelled/apps-banking.csv.gz")]))
    sets = {
        f"App reviews, model-labelled {name}": [apps[i].texts[0].text for i in rows if i % 2 == 0]
        for name, rows in labels.items()
    }
    for name in ("unlabelled/clothing.csv.gz", "amazon-stars/iphone-xr-amazon-in.csv"):
        sets[f"{name}, taken as English"] = reviews(data / name)
    marked = {name: sum(not in_english(text) for text in texts) for name, texts in sets.items()}
    rows = ((name, len(x), f"{marked[name] / len(x):.2%}") for name, x in sets.items())
    print_markdown(("Texts", "How many", "Marked"), rows)


if __name__ == "__main__":
    main()
