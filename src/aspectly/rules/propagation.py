"""Layer 1 of `mlrb`: double propagation between opinion words and aspects."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import copysign
from typing import Literal, NamedTuple

from aspectly.rules.appraisal import conjunct_sign
from aspectly.rules.grammar import is_adjective, is_noun
from aspectly.rules.lexicon import Lexicon, valence
from aspectly.rules.relations import Relations
from aspectly.rules.words import Sentence, Word

Role = Literal["aspect", "opinion"]
Known = tuple[Role, str]
_LEARNED_VALENCE = 0.25
_FEWEST_VOTES = 2


class Rule(NamedTuple):
    """A known word in the role `source` makes a word that is `tied` to it a `target`."""

    name: str
    source: Role
    tied: Literal["direct", "siblings", "conjoined"]
    target: Role
    description: str


RULES = (
    Rule("r11", "opinion", "direct", "aspect", 'A noun tied to an opinion word: "good screen".'),
    Rule("r12", "opinion", "siblings", "aspect", "A noun that shares a head with an opinion word."),
    Rule("r21", "aspect", "direct", "opinion", "An adjective tied to a known aspect."),
    Rule("r22", "aspect", "siblings", "opinion", "An adjective that shares a head with an aspect."),
    Rule("r31", "aspect", "conjoined", "aspect", 'A noun joined to an aspect: "audio and video".'),
    Rule("r32", "aspect", "siblings", "aspect", "A noun that shares a head with a known aspect."),
    Rule("r41", "opinion", "conjoined", "opinion", "An adjective joined to an opinion word."),
    Rule("r42", "opinion", "siblings", "opinion", "An adjective beside an opinion word's head."),
)


class Step(NamedTuple):
    """A place where a rule applies, once its source is known."""

    rule: Rule
    source: Word
    target: Word

    @property
    def needs(self) -> Known | None:
        """What propagation must have reached. The noun "light" is not the adjective."""
        is_learnable = self.rule.source == "aspect" or is_adjective(self.source)
        return (self.rule.source, self.source.lemma) if is_learnable else None


def steps(sentence: Sentence) -> Iterator[Step]:
    """Every application of a rule that the sentence's grammar allows."""
    relations = Relations(sentence)
    for rule in RULES:
        fits_target = is_noun if rule.target == "aspect" else is_adjective
        for source, target in getattr(relations, rule.tied):
            if fits_target(target) and (rule.source == "opinion" or is_noun(source)):
                yield Step(rule, source, target)


@dataclass
class Knowledge:
    """The words that propagation has reached, beyond those of the lexicon."""

    lexicon: Lexicon
    words: set[Known] = field(default_factory=set)

    def allows(self, step: Step) -> bool:
        """Whether the step's source is known in its role."""
        return step.needs in self.words or (
            step.rule.source == "opinion" and valence(step.source, self.lexicon) != 0
        )

    def reach(self, found: Iterable[Step]) -> set[Known]:
        """The new words that the rules give when run until nothing more is found.

        That is reachability in a graph of words, so it takes one pass, in any order.
        """
        leads_to: defaultdict[Known, set[Known]] = defaultdict(set)
        reached: set[Known] = set()
        for step in found:
            if self.allows(step):
                reached.add((step.rule.target, step.target.lemma))
            elif step.needs:
                leads_to[step.needs].add((step.rule.target, step.target.lemma))
        frontier = list(reached)
        while frontier:
            new = leads_to.pop(frontier.pop(), set()) - reached
            reached |= new
            frontier += new
        return reached


def learn(sentences: Iterable[Sentence], lexicon: Lexicon) -> tuple[set[Known], Lexicon]:
    """A corpus's words, and a polarity for new adjectives that are often joined to known ones."""
    votes: defaultdict[str, Counter[float]] = defaultdict(Counter)

    def counted() -> Iterator[Step]:
        for sentence in sentences:
            for step in steps(sentence):
                rule, source, target = step
                known = valence(source, lexicon) if rule.name == "r41" else 0
                if known and is_adjective(source) and not valence(target, lexicon):
                    sign = conjunct_sign(target if target.head is source else source)
                    votes[target.lemma][copysign(_LEARNED_VALENCE, known) * sign] += 1
                yield step

    words = Knowledge(lexicon).reach(counted())
    polarities = {
        lemma: value
        for lemma, counts in sorted(votes.items())
        for value, count in counts.items()
        if count >= max(_FEWEST_VOTES, 0.8 * counts.total())
    }
    return words, polarities
