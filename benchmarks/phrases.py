"""`phrases` on SentiHood and film reviews: each rule's share, and readability before and after."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from pyphen import Pyphen

from aspectly import Analyzer, Opinion
from aspectly.rules.phrases import DESCRIPTIONS
from benchmarks.common import sentences
from recipe.common import arguments, print_markdown, reviews

MEASURES = ("Words per sentence", "Flesch-Kincaid", "Gunning fog", "ARI", "Coleman-Liau")
_HYPHENATOR = Pyphen(lang="en_US")


@cache
def _syllables(word: str) -> int:
    return len(_HYPHENATOR.positions(word)) + 1


def readability(texts: Sequence[str]) -> tuple[float, ...]:
    """The paper's equations 5 to 8, each text being one sentence."""
    words = [word for text in texts for word in re.findall(r"[^\W_]+(?:'\w+)?", text.lower())]
    per_sentence = len(words) / len(texts)
    characters = sum(map(len, words)) / len(words)
    syllables = sum(map(_syllables, words)) / len(words)
    complex_share = sum(_syllables(word) >= 3 for word in words) / len(words)
    return (
        per_sentence,
        0.39 * per_sentence + 11.8 * syllables - 15.59,
        0.4 * (per_sentence + 100 * complex_share),
        4.71 * characters + 0.5 * per_sentence - 21.43,
        5.88 * characters - 29.6 / per_sentence - 15.8,
    )


def _opinions(analyzer: Analyzer, texts: Iterable[str]) -> list[Opinion]:
    return [opinion for found in analyzer.pipe(texts) for opinion in found]


def _pair(opinion: Opinion) -> str:
    return " ".join(span.text for span in (opinion.aspect, opinion.expression) if span)


def main() -> None:
    """Print both tables."""
    parser = arguments(__doc__)
    parser.add_argument("--films", type=int, default=300, help="how many film reviews")
    options = parser.parse_args()
    sentihood = json.loads((options.data / "sentihood/sentihood-test.json").read_bytes())
    corpora = {
        "Films": reviews(options.data / "unlabelled/movies-imdb.tsv")[: options.films],
        "SentiHood": [item["text"] for item in sentihood],
    }
    exact, default, joint = Analyzer("phrases", prune=False), Analyzer("phrases"), Analyzer()
    shares, rows = [], []
    for name, texts in corpora.items():
        found = _opinions(exact, texts)
        uses = Counter(rule for one in found for rule in (one.rule or "").split("+"))
        shares.append((name, len(found), *(100 * uses[r] / uses.total() for r in DESCRIPTIONS)))
        forms = {
            "original": list(sentences(texts)),
            "the paper's phrases": [one.phrase for one in found if one.phrase],
            "default phrases": [one.phrase for one in _opinions(default, texts) if one.phrase],
            "joint's pairs": [_pair(one) for one in _opinions(joint, texts) if one.expression],
        }
        rows += [(f"{name}, {form}", len(x), *readability(x)) for form, x in forms.items()]
    print_markdown(("% of rule uses", "Phrases", *DESCRIPTIONS), shares)
    print_markdown(("Text", "Sentences", *MEASURES), rows)


if __name__ == "__main__":
    main()
