"""Which words of a sentence describe which nouns and pronouns: an aspect's own opinion words."""

from collections import defaultdict
from collections.abc import Iterator

from aspectly.rules.grammar import (
    PREDICATE,
    is_adjective,
    is_compound_part,
    is_copula,
    is_noun,
    is_verb,
    prepositional_objects,
    subjects,
    with_conjuncts,
)
from aspectly.rules.words import Sentence, Word

Described = Iterator[tuple[Word, Word]]
_PEOPLE = frozenset({"i", "we", "you", "he", "she", "everyone", "everybody"})
_CAUSE_PREPOSITIONS = frozenset({"with", "by", "about", "in", "at"})


def modifiers(noun: Word) -> list[Word]:
    """The adjectives on a noun: "a bright and sharp screen"."""
    return with_conjuncts([word for word in noun.dependents("amod") if not is_compound_part(word)])


def shared_modifiers(noun: Word) -> list[Word]:
    """The adjectives that a bare conjunct takes from the noun before: "great music and songs"."""
    while noun.dep == "conj" and noun.head and not noun.dependents("amod", "det", "poss"):
        noun = noun.head
        if found := modifiers(noun):
            return found
    return []


def predicates(verb: Word) -> list[Word]:
    """What a verb says of its subject: "is slow", "works well"."""
    after = [word for word in verb.dependents("advmod") if word.index > verb.index]
    found = with_conjuncts(verb.dependents(*PREDICATE) + after)
    # A conjunct with a subject or a tense is a clause of its own.
    return [word for word in found if not is_verb(word) or word.tag in ("VBN", "VBG")]


def _said_by_verb(verb: Word) -> Described:
    about, objects = subjects(verb), with_conjuncts(verb.dependents("dobj"))
    said = predicates(verb)
    if is_copula(verb):
        for noun in with_conjuncts(verb.dependents("attr")):
            said += [noun, *modifiers(noun)]
    elif not objects:
        said.append(verb)
    for subject in about:
        yield from ((subject, word) for word in said)
    for noun in objects:
        yield noun, verb
    if any(subject.lower in _PEOPLE for subject in about):
        yield from _causes(said)
    for clause in verb.dependents("ccomp") if verb.lemma == "wish" else ():
        yield from ((subject, verb) for subject in subjects(clause))


def _causes(feelings: list[Word]) -> Described:
    """What a person's feeling is about: "I am happy with the screen"."""
    for word in feelings:
        for preposition, noun in prepositional_objects(word):
            if preposition.lower in _CAUSE_PREPOSITIONS:
                yield noun, word


def _described(word: Word) -> Described:
    if is_noun(word):
        for adjective in modifiers(word) or shared_modifiers(word):
            yield word, adjective
    elif is_verb(word):
        yield from _said_by_verb(word)
    elif is_adjective(word) and word.dependents("nsubj"):
        # No verb: "service too slow", "found the staff rude".
        for subject in subjects(word):
            yield from ((subject, adjective) for adjective in with_conjuncts([word]))


def descriptions(sentence: Sentence) -> dict[Word, list[Word]]:
    """For each word that something is said of, the words that say it."""
    found: defaultdict[Word, list[Word]] = defaultdict(list)
    for word in sentence.words:
        for target, describer in _described(word):
            if describer not in found[target]:
                found[target].append(describer)
    return found
