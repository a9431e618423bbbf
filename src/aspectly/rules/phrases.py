"""The phrase method: seven rules cut a sentence down to short aspect-opinion phrases."""

from collections.abc import Iterator
from typing import NamedTuple

from aspectly.rules.descriptions import modifiers, predicates, shared_modifiers
from aspectly.rules.grammar import (
    MODALS,
    adverbs,
    compound_start,
    is_noun,
    is_verb,
    negation,
    prepositional_objects,
    subjects,
    with_conjuncts,
)
from aspectly.rules.hit import Hit
from aspectly.rules.words import Sentence, Word

DESCRIPTIONS = {
    "modifier": 'Rule 1. Adjectives and adverbs on a noun: "very good acting".',
    "predicate": 'Rule 2. An adjective or adverb on the noun\'s verb: "story is engrossing".',
    "conjunct_aspects": 'Rule 3. Joined nouns share an opinion: "great music and dialogue".',
    "conjunct_opinions": 'Rule 4. Joined opinions share a noun: "film is funny and wise".',
    "prepositional_object": 'Rule 5. A verb\'s qualified object: "music composed with great care".',
    "compound": 'Rule 6. A compound is one aspect: "background music".',
    "negation": 'Rule 7. The phrase keeps its negation: "not many songs".',
}


class _Match(NamedTuple):
    """An aspect, its opinion word, and the other words of the phrase."""

    rule: str
    noun: Word
    opinion: Word
    verb: Word | None = None
    preposition: Word | None = None
    qualified: Word | None = None


def _modifier(noun: Word) -> Iterator[_Match]:
    for adjective in modifiers(noun) or shared_modifiers(noun):
        yield _Match("modifier", noun, adjective)


def _predicate(verb: Word) -> Iterator[_Match]:
    for noun in filter(is_noun, subjects(verb)):
        for word in predicates(verb):
            yield _Match("predicate", noun, word, verb)
        # spaCy reads "is engrossing" and "was overpriced" as one verb.
        copulas = [word for word in verb.dependents("aux", "auxpass") if word.lemma == "be"]
        if copulas and not (predicates(verb) or verb.dependents("dobj", "prep", "xcomp", "ccomp")):
            yield _Match("predicate", noun, verb, copulas[-1])


def _prepositional_object(verb: Word) -> Iterator[_Match]:
    for noun in filter(is_noun, subjects(verb)):
        for preposition, qualified in prepositional_objects(verb):
            for adjective in modifiers(qualified):
                yield _Match("prepositional_object", noun, adjective, verb, preposition, qualified)


def _is_in_a_list(word: Word) -> bool:
    return word.dep == "conj" or len(with_conjuncts([word])) > 1


def _with_conjunct_rules(match: _Match, matches: list[_Match]) -> str:
    """Rules 3 and 4 are rules 1 and 2 where a conjunction shares out one side."""
    if _is_in_a_list(match.noun) and any(
        other.opinion is match.opinion and other.noun is not match.noun for other in matches
    ):
        return "conjunct_aspects"
    if _is_in_a_list(match.opinion) and any(
        other.noun is match.noun and other.opinion is not match.opinion for other in matches
    ):
        return "conjunct_opinions"
    return match.rule


def _hit(match: _Match, rule: str, sentence: Sentence) -> Hit:
    def compound(noun: Word | None) -> list[str]:
        words = (
            sentence.words[compound_start(noun, sentence).index : noun.index + 1] if noun else []
        )
        return [word.text for word in words if word.tag != "HYPH"]

    first, negator = compound_start(match.noun, sentence), negation(match.opinion)
    if match.qualified and match.verb:
        negator = negator or negation(match.verb)
    denial = [] if not negator else [negator.lower if negator.lower in ("no", "never") else "not"]
    opinion = [word.text for word in (*adverbs(match.opinion), match.opinion)]
    if match.verb is None:
        words = [*denial, *opinion, *compound(match.noun)]
    else:
        link = [match.preposition.text] if match.preposition else []
        verb = "is" if match.verb.lower == "'s" else match.verb.text
        modals = [w.text for w in match.verb.dependents("aux") if w.lower in MODALS]
        is_plain_copula = match.verb.lemma == "be" and not modals
        said = [verb, *denial] if is_plain_copula else [*modals, *denial, verb]
        words = [*compound(match.noun), *said, *link, *opinion, *compound(match.qualified)]
    rules = [rule, *["compound"] * (first is not match.noun), *["negation"] * bool(negator)]
    return Hit("+".join(rules), first, match.noun, match.opinion, phrase=" ".join(words))


def find(sentence: Sentence) -> list[Hit]:
    """One hit per aspect and opinion word, with its phrase."""
    matches: list[_Match] = []
    for verb in filter(is_verb, sentence.words):
        matches += [*_predicate(verb), *_prepositional_object(verb)]
    # In "composed with great care", the care is no aspect of its own.
    taken = {match.qualified for match in matches}
    for noun in filter(is_noun, sentence.words):
        if noun not in taken and noun.dep != "compound":
            matches += _modifier(noun)
    return [_hit(match, _with_conjunct_rules(match, matches), sentence) for match in matches]
