"""Find the noun that "it" or "they" points to, in its sentence or the one before."""

from aspectly.rules.grammar import SUBJECT, first_conjunct, is_noun
from aspectly.rules.pruning import is_generic
from aspectly.rules.words import Sentence, Word

DESCRIPTION = 'An opinion of "it" or "they" goes to the noun that the pronoun points to.'
_IS_PLURAL = {"it": False, "this": False, "they": True, "them": True, "these": True}
# Readers take a pronoun for the last subject or object sooner than for a noun in passing.
_SALIENCE = {"nsubj": 3, "nsubjpass": 3, "ROOT": 3, "dobj": 2, "attr": 1, "pobj": 0}


def is_pronoun(word: Word) -> bool:
    """Whether the word stands for a thing. In "it is hard to find a seat", it stands for none."""
    if word.lower not in _IS_PLURAL or word.dep not in (*SUBJECT, "dobj", "pobj"):
        return False
    verb = word.head
    if word.lower != "it" or word.dep not in SUBJECT or verb is None:
        return True
    clauses = [
        clause
        for head in (verb, *verb.dependents("acomp"))
        for clause in head.dependents("xcomp", "ccomp")
        if clause.index > verb.index
    ]
    return not any(clause.dependents("dobj", "mark", "attr", "acomp") for clause in clauses)


def _likeliest(pronoun: Word, words: list[Word]) -> Word | None:
    fitting = [
        noun
        for noun in words
        if is_noun(noun)
        and noun.tag.endswith("S") == _IS_PLURAL[pronoun.lower]
        and first_conjunct(noun).dep in _SALIENCE
        and noun.head is not pronoun.head
        and not is_generic(noun)
    ]
    return max(fitting, key=lambda n: (_SALIENCE[first_conjunct(n).dep], n.index), default=None)


def antecedent(
    pronoun: Word, sentence: Sentence, previous: Sentence | None
) -> tuple[Word, Sentence] | None:
    """The noun, and the sentence that holds it."""
    if noun := _likeliest(pronoun, sentence.words[: pronoun.index]):
        return noun, sentence
    if previous and (noun := _likeliest(pronoun, previous.words)):
        return noun, previous
    return None
