"""The hierarchical method: five rules find nouns (level 2), which are then joined (level 3)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from aspectly.rules.grammar import SUBJECT, is_adjective, is_copula, is_noun, is_verb
from aspectly.rules.hit import Hit
from aspectly.rules.words import Sentence, Word


def noun_noun(noun: Word, previous: Word | None) -> Word | None:
    """A noun after a noun: "computer size"."""
    return previous if previous and is_noun(previous) else None


def verb_object(noun: Word, previous: Word | None) -> Word | None:
    """The object of a verb: "we loved the pizza"."""
    return noun if noun.dep == "dobj" and noun.head and is_verb(noun.head) else None


def adjective_subject(noun: Word, previous: Word | None) -> Word | None:
    """The subject of an adjective: "the vibe is good"."""
    head = noun.head if noun.dep in SUBJECT else None
    # spaCy hangs both the subject and the adjective on the verb.
    return noun if head and any(map(is_adjective, [head, *head.dependents("acomp")])) else None


def copula_noun(noun: Word, previous: Word | None) -> Word | None:
    """A noun on either side of a copula: "the highlight is the terrace"."""
    return noun if noun.dep in ("attr", "nsubj") and noun.head and is_copula(noun.head) else None


def adjective_noun(noun: Word, previous: Word | None) -> Word | None:
    """A noun after an adjective: "friendly staff"."""
    return noun if previous and is_adjective(previous) else None


# Each takes a noun and the word before it, and gives the first word of the aspect, if any.
RULES = (noun_noun, verb_object, adjective_subject, copula_noun, adjective_noun)


def level_2(sentence: Sentence) -> Iterator[Hit]:
    """What every rule finds."""
    for previous, word in zip([None, *sentence.words], sentence.words, strict=False):
        if is_noun(word):
            for rule in RULES:
                if first := rule(word, previous):
                    yield Hit(rule.__name__, first, word)


def level_3(hits: Iterable[Hit]) -> list[Hit]:
    """Join aspects that touch. That also drops each aspect that lies within a longer one."""
    joined: list[Hit] = []
    for hit in sorted(hits, key=lambda one: one.first.index):
        if joined and hit.first.index <= joined[-1].last.index + 1:
            before = joined[-1]
            rules = dict.fromkeys([*before.rule.split("+"), hit.rule])
            last = max(before.last, hit.last, key=lambda word: word.index)
            joined[-1] = replace(before, rule="+".join(rules), last=last)
        else:
            joined.append(hit)
    return joined


def find(sentence: Sentence) -> list[Hit]:
    """Levels 2 and 3."""
    return level_3(level_2(sentence))
