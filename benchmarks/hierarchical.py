"""`hierarchical` on SemEval-2014's restaurant training sentences that have aspects."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from aspectly import Analyzer
from aspectly.evaluation.examples import Example
from aspectly.evaluation.formats import read_examples
from aspectly.evaluation.scores import Matches
from aspectly.opinion import Offsets
from aspectly.rules import hierarchical
from aspectly.rules.hit import Hit
from benchmarks.common import precision_recall_f1
from recipe.common import print_markdown


def _row(examples: Sequence[Example], found: Iterable[set[Offsets]]) -> tuple[float, str]:
    """The article's measure, which compares strings and ignores false positives, then P, R, F1."""
    complete, matches = 0, Matches()
    for example, spans in zip(examples, found, strict=True):
        gold = {label.aspect for label in example.labels if label.aspect}
        wanted, offered = ({example.text[a:b] for a, b in side} for side in (gold, spans))
        complete += wanted <= offered
        matches.add(gold, spans)
    return 100 * complete / len(examples), precision_recall_f1(matches)


def _spans(hits: Iterable[Hit]) -> set[Offsets]:
    return {(hit.first.start, hit.last.end) for hit in hits}


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xml", type=Path, help="Restaurants_Train_v2.xml")
    examples = [example for example in read_examples(parser.parse_args().xml) if example.labels]
    texts = [example.text for example in examples]
    default = Analyzer("hierarchical")
    parsed = [sentences for _, sentences in default.engines.lexicon.parser.parse(texts, True)]
    found = {
        name: [_spans(one for sentence in text for one in find(sentence)) for text in parsed]
        for name, find in (("Level 2", hierarchical.level_2), ("Level 3", hierarchical.find))
    }
    for name, analyzer in (("Default", default), ("joint", Analyzer())):
        found[name] = [{o.aspect.offsets for o in one if o.aspect} for one in analyzer.pipe(texts)]
    print_markdown(
        (f"{len(examples):,} sentences", "All aspects found, %", "Precision / recall / F1"),
        ((name, *_row(examples, spans)) for name, spans in found.items()),
    )


if __name__ == "__main__":
    main()
