"""Run a rule method over texts, and turn its hits into opinions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from aspectly.extractor import Extractor
from aspectly.opinion import Opinion, Span
from aspectly.rules import hierarchical, mlrb, phrases, pronouns
from aspectly.rules.appraisal import Appraisal, appraise
from aspectly.rules.classifier import LexiconClassifier, opinion_of
from aspectly.rules.descriptions import descriptions
from aspectly.rules.grammar import compound_head, compound_start, is_noun
from aspectly.rules.hit import Hit
from aspectly.rules.propagation import Knowledge, learn
from aspectly.rules.pruning import CHECKS, Candidate, Check
from aspectly.rules.words import Sentence, Word


def _whole_compound(hit: Hit, sentence: Sentence) -> Hit:
    if not is_noun(hit.last):
        return hit
    last = compound_head(hit.last)
    first = min(hit.first, compound_start(last, sentence), key=lambda word: word.index)
    if first is hit.first and last is hit.last:
        return hit
    return replace(hit, first=first, last=last)


def _merged(hits: Iterable[Hit]) -> list[Hit]:
    """One hit per aspect and opinion word, under the first rule that found it."""
    distinct: dict[tuple[Word, Word, Word | None], Hit] = {}
    for hit in hits:
        distinct.setdefault((hit.first, hit.last, hit.opinion), hit)
    return list(distinct.values())


class RuleExtractor(Extractor):
    """One of `hierarchical`, `mlrb` and `phrases`, with the lexicon's sentiment.

    With `prune`, aspects are whole compounds, pronouns are followed, and `checks` drop hits.
    Without it, the aspects are just those of the paper's rules.
    """

    explained_by, built_in_classifier = "rules", "lexicon"

    def __init__(self, method: str, classifier: LexiconClassifier, prune: bool) -> None:
        self.method, self.classifier, self.prune = method, classifier, prune
        self.checks: Sequence[Check] = CHECKS if prune else ()
        self.knowledge = Knowledge(classifier.lexicon)
        self._lexicon = classifier.lexicon

    def record(self) -> dict[str, str]:
        """The parser's version and the lexicon's checksum."""
        return self.classifier.record()

    def fit(self, texts: Iterable[str]) -> None:
        """Let `mlrb` learn a corpus's words, in place of any that it learned before."""
        if self.method != "mlrb":
            return
        parsed = self.classifier.parser.parse(texts, keep=True)
        sentences = (sentence for _, sentences in parsed for sentence in sentences)
        self.remember(*learn(sentences, self.classifier.lexicon))

    def remember(self, *memory: Any) -> None:
        """Take on what `fit` learned, here or in another process."""
        words, polarities = self.memory = memory
        self.knowledge = Knowledge(self.classifier.lexicon, words)
        self._lexicon = polarities | self.classifier.lexicon
        self.learned = {
            "aspects": sorted(lemma for role, lemma in words if role == "aspect"),
            "opinion_words": sorted(lemma for role, lemma in words if role == "opinion"),
            "polarities": {lemma: 1 if value > 0 else -1 for lemma, value in polarities.items()},
        }

    def pipe(self, texts: Iterable[str], column_polarity: int = 0) -> Iterator[list[Opinion]]:
        """The opinions of each text, lazily."""
        for text, sentences in self.classifier.parser.parse(texts):
            yield self.opinions(text, sentences)

    def _find(self, sentences: list[Sentence]) -> list[list[Hit]]:
        if self.method == "mlrb":
            return mlrb.find(sentences, self.knowledge)
        find = hierarchical.find if self.method == "hierarchical" else phrases.find
        return [find(sentence) for sentence in sentences]

    def opinions(self, text: str, sentences: list[Sentence]) -> list[Opinion]:
        """The opinions of a parsed text, in reading order."""
        opinions: list[Opinion] = []
        previous = None
        for sentence, hits in zip(sentences, self._find(sentences), strict=True):
            described = descriptions(sentence)
            if self.prune:
                hits = [_whole_compound(hit, sentence) for hit in hits]
            found = list(self._of_hits(text, sentence, _merged(hits), described))
            if self.prune:
                found += self._of_pronouns(text, sentence, previous, described)
            distinct = {(one.aspect, one.expression): one for one in reversed(found)}
            opinions += sorted(distinct.values(), key=_reading_order)
            previous = sentence
        return opinions

    def _appraisals(self, words: Iterable[Word], sentence: Sentence) -> list[Appraisal]:
        return [appraise(word, sentence, self._lexicon) for word in words]

    def _of_hits(
        self,
        text: str,
        sentence: Sentence,
        hits: list[Hit],
        described: dict[Word, list[Word]],
    ) -> Iterator[Opinion]:
        for hit in hits:
            words = [hit.opinion] if hit.opinion else described.get(hit.last, [])
            outside = (w for w in words if not hit.first.index <= w.index <= hit.last.index)
            candidate = Candidate(hit, self._appraisals(outside, sentence))
            if any(check(candidate) for check in self.checks):
                continue
            aspect = Span.of(text, hit.first.start, hit.last.end)
            judging: list[Appraisal | None] = [
                one for one in candidate.appraisals if one.strength or hit.opinion
            ]
            for appraisal in judging or [None]:
                opinion = opinion_of(text, sentence, aspect, appraisal)
                term = hit.term or aspect.text
                yield replace(opinion, term=term, rule=hit.rule, phrase=hit.phrase)

    def _of_pronouns(
        self,
        text: str,
        sentence: Sentence,
        previous: Sentence | None,
        described: dict[Word, list[Word]],
    ) -> Iterator[Opinion]:
        for pronoun in filter(pronouns.is_pronoun, described):
            # In "it is a great camera", the camera has the opinion already.
            words = (word for word in described[pronoun] if word.dep != "amod")
            judging = [one for one in self._appraisals(words, sentence) if one.strength]
            found = pronouns.antecedent(pronoun, sentence, previous) if judging else None
            aspect = found and Span.of(text, compound_start(*found).start, found[0].end)
            for appraisal in judging:
                yield replace(opinion_of(text, sentence, aspect, appraisal), rule="pronoun")


def _reading_order(opinion: Opinion) -> list[tuple[int, int]]:
    return [span.offsets for span in (opinion.aspect, opinion.expression) if span]
