"""`mlrb` on Hu and Liu's eight products: each layer, three countings, and the choice of pruning."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import fmean

from aspectly import Analyzer, Opinion
from aspectly.disk.files import read_lines
from aspectly.evaluation.detokenise import detokenise
from aspectly.evaluation.examples import Coverage, Example
from aspectly.evaluation.hu_liu import marked_sentences
from aspectly.evaluation.scores import Matches
from aspectly.rules import mlrb, propagation
from aspectly.rules.extractor import RuleExtractor
from aspectly.rules.lexicon import default_lexicon, valence
from aspectly.rules.pruning import CHECKS, Candidate, Check
from aspectly.rules.words import Sentence
from benchmarks.common import precision_recall_f1
from recipe.common import arguments, print_markdown

CHOSEN_ON = ("Apex", "Canon", "Computer", "Nokia")
COUNTINGS = ("Distinct terms", "Weighted by occurrences", "Mentions")
_LAYER_1 = {rule.name for rule in propagation.RULES}
_LAYERS_1_2 = _LAYER_1 | {rule.__name__ for rule in mlrb.SEQUENCE_RULES}
Term = tuple[str, ...]
Found = list[set[Term]]


def _term(text: str) -> Term:
    """Lower-case words without plural endings: the labels say "picture" for "pictures"."""
    words = re.findall(r"\w+", text.lower())
    return tuple(re.sub(r"(?<=\w\w[^s])s$", "", re.sub("ies$", "y", word)) for word in words)


def _terms(results: Iterable[list[Opinion]], rules: set[str] | None = None) -> Found:
    return [
        {_term(one.term) for one in found if one.term and (rules is None or one.rule in rules)}
        for found in results
    ]


@dataclass
class Product:
    """One product's sentences and the explicit aspects of each."""

    name: str
    texts: list[str]
    gold: Found

    @classmethod
    def read(cls, path: Path) -> "Product":
        """Read and detokenise a file."""
        marked = list(marked_sentences(read_lines(path)))
        texts = [detokenise(Example(text, (), Coverage.NOTHING, True)).text for text, _ in marked]
        gold = [{_term(mark.term) for mark in marks if mark.explicit} for _, marks in marked]
        return cls(path.stem.split("_")[0], texts, gold)

    @cached_property
    def _occurrences(self) -> Counter[Term]:
        return Counter(
            words[start : start + length]
            for words in map(_term, self.texts)
            for length in range(1, 6)
            for start in range(len(words) - length + 1)
        )

    def score(self, found: Found) -> tuple[Matches, Matches, Matches]:
        """The three countings."""
        gold, predicted = set().union(*self.gold), set().union(*found)
        distinct, mentions = Matches(), Matches()
        distinct.add(gold, predicted)
        weights = (
            sum(self._occurrences[term] or 1 for term in terms)
            for terms in (gold & predicted, gold, predicted)
        )
        for expected, actual in zip(self.gold, found, strict=True):
            mentions.add(expected, actual)
        return distinct, Matches(*weights), mentions


class _LexiconOnly(propagation.Knowledge):
    """The paper's "which is in opinion lexicon", read as if no word ever joined it."""

    def reach(self, found: Iterable[propagation.Step]) -> set[propagation.Known]:
        return set()


class Fitted:
    """`mlrb` fitted on a product, with its parses, to run under several settings."""

    def __init__(self, analyzer: Analyzer, product: Product) -> None:
        self.product = product
        self._rules = RuleExtractor("mlrb", analyzer.engines.lexicon, prune=True)
        self._rules.fit(product.texts)
        parser = analyzer.engines.lexicon.parser
        self._parsed: list[tuple[str, list[Sentence]]] = list(parser.parse(product.texts))

    def run(self, prune: bool, checks: Sequence[Check] = ()) -> list[list[Opinion]]:
        """Each sentence's opinions."""
        self._rules.prune, self._rules.checks = prune, checks
        return [self._rules.opinions(*parsed) for parsed in self._parsed]

    def without_propagation(self) -> "Fitted":
        """Forget what was learned, and learn nothing more."""
        self._rules.knowledge = _LexiconOnly(self._rules.knowledge.lexicon)
        return self


def _mention_f1(fitted: Iterable[Fitted], prune: bool, checks: Sequence[Check] = ()) -> float:
    return fmean(one.product.score(_terms(one.run(prune, checks)))[2].f1 for one in fitted)


def _rows(paper: Analyzer, fitted: Sequence[Fitted]) -> Iterator[Sequence[object]]:
    joint = Analyzer()
    f1s: dict[tuple[str, str], list[list[float]]] = {}
    for default in fitted:
        product = default.product
        rules = Fitted(paper, product)
        exact = rules.run(prune=False)
        methods = {
            "Layer 1": _terms(exact, _LAYER_1),
            "Layers 1-2": _terms(exact, _LAYERS_1_2),
            "Layers 1-3": _terms(exact),
            "Layers 1-3, the lexicon's words alone": _terms(
                rules.without_propagation().run(prune=False)
            ),
            "Default": _terms(default.run(True, CHECKS)),
            "joint": _terms(joint.pipe(product.texts)),
        }
        scored = {method: [*product.score(found)] for method, found in methods.items()}
        scored["Layers 1-3, no false positive"] = [
            replace(one, predicted=one.correct) for one in scored["Layers 1-3"]
        ]
        for method, scores in scored.items():
            group = "three" if product.name in ("Computer", "Router", "Speaker") else "five"
            f1s.setdefault((group, method), []).append([score.f1 for score in scores])
            yield product.name, method, *map(precision_recall_f1, scores)
    for (group, method), rows in f1s.items():
        yield f"Mean F1, {group} products", method, *map(fmean, zip(*rows, strict=True))


def opinion_noun(candidate: Candidate) -> bool:
    """A check that was not chosen. The aspect is itself a judgement: "a huge problem"."""
    hit = candidate.hit
    return hit.first is hit.last and abs(valence(hit.last, default_lexicon())) >= 0.4


def in_passing(candidate: Candidate) -> bool:
    """A check that was not chosen. The aspect follows a preposition: "with a good lens"."""
    return candidate.hit.last.dep == "pobj"


def _pruning(fitted: Sequence[Fitted]) -> None:
    chosen_on = [one for one in fitted if one.product.name in CHOSEN_ON]
    others = [one for one in fitted if one not in chosen_on]
    tried = (*CHECKS, opinion_noun, in_passing)
    choices = (choice for size in range(len(tried) + 1) for choice in combinations(tried, size))
    best = max(choices, key=lambda checks: _mention_f1(chosen_on, True, checks))
    print("Best checks:", ", ".join(check.__name__ for check in best), end="\n\n")
    steps: dict[str, tuple[bool, Sequence[Check]]] = {
        "The paper's rules": (False, ()),
        "With compounds and pronouns": (True, ()),
        "With the best checks": (True, best),
        "With the default checks": (True, CHECKS),
    }
    print_markdown(
        ("Mean mention F1, default lexicon", "Chosen on", "The other four"),
        ((name, _mention_f1(chosen_on, *s), _mention_f1(others, *s)) for name, s in steps.items()),
    )


def main() -> None:
    """Print both tables."""
    root = arguments(__doc__).parse_args().data / "hu-liu"
    paths = sorted(root.glob("[53]-products/*.txt"), key=lambda path: path.name)
    default = Analyzer("mlrb")
    fitted = [Fitted(default, Product.read(p)) for p in paths if p.stem.lower() != "readme"]
    _pruning(fitted)
    paper = Analyzer("mlrb", lexicon=root / "opinion-lexicon")
    print_markdown(("Product", "Method", *COUNTINGS), _rows(paper, fitted))


if __name__ == "__main__":
    main()
