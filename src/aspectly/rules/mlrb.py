"""The multi-layered method: double propagation, then sequences of words, then verbs."""

from collections.abc import Iterator, Sequence

from aspectly.rules.grammar import (
    compound_head,
    is_adjective,
    is_copula,
    is_noun,
    is_verb,
    with_conjuncts,
)
from aspectly.rules.hit import Hit
from aspectly.rules.lexicon import Lexicon, valence
from aspectly.rules.propagation import Knowledge, steps
from aspectly.rules.words import Sentence, Word


def layer_1(sentences: Sequence[Sentence], knowledge: Knowledge) -> list[list[Hit]]:
    """Each sentence's nouns that a rule reaches, from the corpus's words or the text's own."""
    found = [list(steps(sentence)) for sentence in sentences]
    own = knowledge.reach(step for sentence in found for step in sentence)
    return [
        [
            Hit(step.rule.name, step.target, step.target)
            for step in sentence
            if step.rule.target == "aspect" and (step.needs in own or knowledge.allows(step))
        ]
        for sentence in found
    ]


def _next_word(word: Word, sentence: Sentence, skipping: tuple[str, ...]) -> Word | None:
    return next((w for w in sentence.words[word.index + 1 :] if w.tag not in skipping), None)


def opinion_then_noun(word: Word, sentence: Sentence, lexicon: Lexicon) -> Word | None:
    """A noun after an opinion adjective or verb: "poor screen", "love the dvd player"."""
    if not ((is_adjective(word) or is_verb(word)) and valence(word, lexicon)):
        return None
    following = _next_word(word, sentence, skipping=("DT", "PRP$"))
    return compound_head(following) if following and is_noun(following) else None


def noun_copula_opinion(word: Word, sentence: Sentence, lexicon: Lexicon) -> Word | None:
    """A noun, a copula, then an opinion word: "video is brilliant"."""
    if not (word.index and is_copula(word) and is_noun(sentence.words[word.index - 1])):
        return None
    following = _next_word(word, sentence, skipping=("RB", "RBR", "RBS", "DT"))
    return sentence.words[word.index - 1] if following and valence(following, lexicon) else None


SEQUENCE_RULES = (opinion_then_noun, noun_copula_opinion)


def layer_2(sentence: Sentence, lexicon: Lexicon) -> Iterator[Hit]:
    """Nouns found by word order alone, where the parse may have gone wrong."""
    for word in sentence.words:
        for rule in SEQUENCE_RULES if word.tag[0] in "JV" else ():
            if noun := rule(word, sentence, lexicon):
                yield Hit(rule.__name__, noun, noun)


def verb_then_opinion(verb: Word, sentence: Sentence) -> list[Word]:
    """A verb with an opinion adjective: "looks great" judges the look."""
    said = [] if is_copula(verb) else verb.dependents("acomp", "advmod", "oprd", "xcomp")
    return [word for word in with_conjuncts(said) if is_adjective(word)]


def opinion_to_verb(verb: Word, sentence: Sentence) -> list[Word]:
    """An opinion word, "to", then a verb: "easy to use" judges the use."""
    if verb.index < 2 or sentence.words[verb.index - 1].lower != "to":
        return []
    return [sentence.words[verb.index - 2]]


VERB_RULES = (verb_then_opinion, opinion_to_verb)


def layer_3(sentence: Sentence, lexicon: Lexicon) -> Iterator[Hit]:
    """Verbs as aspects, named by their base form."""
    for verb in filter(is_verb, sentence.words):
        for rule in VERB_RULES:
            for word in rule(verb, sentence):
                if valence(word, lexicon):
                    yield Hit(rule.__name__, verb, verb, opinion=word, term=verb.lemma)


def find(sentences: Sequence[Sentence], knowledge: Knowledge) -> list[list[Hit]]:
    """All three layers, for each sentence of a text."""
    return [
        [*found, *layer_2(sentence, knowledge.lexicon), *layer_3(sentence, knowledge.lexicon)]
        for sentence, found in zip(sentences, layer_1(sentences, knowledge), strict=True)
    ]
