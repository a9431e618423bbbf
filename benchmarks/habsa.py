"""The shipped `habsa`: accuracy on given and asked aspects, strength, and faithfulness."""

import json
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from aspectly import Analyzer, Opinion
from aspectly.evaluation.examples import Coverage, Example, Label
from aspectly.evaluation.formats import read_examples
from aspectly.evaluation.measure import score_asked, score_polarity
from aspectly.evaluation.scores import Matches
from aspectly.explaining import attention
from aspectly.models.habsa import HabsaModel
from aspectly.parallel import map_each
from aspectly.text.terms import find_term
from aspectly.training.aspect_data import Item, items_of
from benchmarks.baselines import confusion_of
from recipe.common import arguments, print_markdown
from recipe.labelled import asked_reviews
from recipe.splits import is_own_dev, written, written_asked

_FAITHFULNESS_ITEMS = 400


def arts(path: Path) -> list[Example]:
    """Six of its offsets are wrong; there the term's first place is used."""
    examples = []
    for item in json.loads(path.read_bytes()).values():
        text, span = item["sentence"], (item["from"], item["to"])
        aspect = span if text[slice(*span)] == item["term"] else find_term(text, item["term"])
        label = Label(aspect or (-1, 0), None, item["polarity"])
        examples.append(Example(text, (label,), Coverage.MENTIONS))
    return examples


def _strength(model: HabsaModel, items: Sequence[Item]) -> dict[str, float]:
    strengths = [model.classify(item.text, [item.aspect])[0].strength for item in items]
    return confusion_of(items, strengths).to_dict()


def _changes(model: HabsaModel, item: Item) -> tuple[float, float]:
    """How far the verdict moves without the most attended words, and without as many at random."""
    (verdict,) = model.verdicts(item.text, [item.aspect])
    assert verdict.evidence
    window, question, answer = verdict.evidence
    words = attention.removable(attention.word_tokens(window), question, answer)
    count = attention.removal_count(words)
    change = partial(attention.change_without, question=question, answer=answer, model=model)
    return change(words[:count]), change(random.Random(item.text).sample(words, count))


def _given(habsa: Analyzer, data: Path, semeval: Path) -> Iterator[tuple[object, ...]]:
    for name, examples in {
        "SemEval-2014 restaurants": read_examples(semeval / "rest/Restaurants_Test_Gold.xml"),
        "SemEval-2014 laptops": read_examples(semeval / "laptop/Laptops_Test_Gold.xml"),
        "MAMS": read_examples(data / "mams/ATSA/test.xml"),
        "ARTS restaurants": arts(data / "arts/rest_test_enriched.json"),
        "ARTS laptops": arts(data / "arts/laptop_test_enriched.json"),
    }.items():
        yield name, score_polarity(habsa, examples).to_dict()["accuracy"]


def found_in_reviews(habsa: Analyzer, data: Path, split: str) -> dict[str, float]:
    """Of the aspects that a real review does not name: which it speaks of, and their polarity."""

    def answers(example: Example) -> list[tuple[Label, Opinion]]:
        opinions = habsa.classify(example.text, [label.term or "" for label in example.asked])
        return [pair for pair in zip(example.asked, opinions, strict=True) if not pair[1].aspect]

    results = map_each(answers, asked_reviews(data, split), habsa.threads)
    pairs, matches = [pair for result in results for pair in result], Matches()
    matches.add(*({at for at, pair in enumerate(pairs) if pair[side].mentioned} for side in (0, 1)))
    right = [x.polarity == y.polarity for x, y in pairs if x.polarity and y.mentioned]
    return {"asked": len(pairs), **matches.to_dict(), "polarity": round(100 * fmean(right), 1)}


def main() -> None:
    """Print the table, then the other measures."""
    parser = arguments(__doc__, semeval=True)
    parser.add_argument("--classifier", default="habsa")
    parser.add_argument("--split", default="test", choices=["dev", "test"], help="of the reviews")
    options = parser.parse_args()
    habsa = Analyzer(classifier=options.classifier)
    model, restaurants = habsa.engines.trained, options.semeval / "rest/Restaurants_Test_Gold.xml"
    print("Asked, written:", score_asked(habsa, list(filter(is_own_dev, written_asked()))))
    print("Asked, SemEval's categories:", score_asked(habsa, read_examples(restaurants)))
    print("Asked, whole reviews:", found_in_reviews(habsa, options.data, options.split))
    graded = [item for example in filter(is_own_dev, written()) for item in items_of(example)]
    print("Five classes, written:", _strength(model, graded))
    items = [item for e in read_examples(restaurants) for item in items_of(e) if item.label.aspect]
    items = random.Random(0).sample(items, _FAITHFULNESS_ITEMS)
    top, chance = zip(*map_each(partial(_changes, model), items, habsa.threads), strict=True)
    print(f"Change in probability: {fmean(top):.3f} attended, {fmean(chance):.3f} at random\n")
    print_markdown(("Given aspects", "Accuracy"), _given(habsa, options.data, options.semeval))


if __name__ == "__main__":
    main()
