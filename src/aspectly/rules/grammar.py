"""What all the rules ask of a parse: word classes, conjuncts, compounds, subjects and negation."""

from collections.abc import Iterator

from aspectly.rules.words import Sentence, Word

SUBJECT = ("nsubj", "nsubjpass")
PREDICATE = ("acomp", "oprd")
MODALS = ("could", "should")
_RELATIVE_TAGS = ("WDT", "WP")
_NEGATORS = frozenset(
    "not n't nt no never neither nor hardly barely scarcely nothing none without cannot".split()
)
# "Not only good" praises.
_CANCELS_NEGATION = frozenset({"only", "just"})
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_CONTRASTS = frozenset({"but", "yet", "though", "although", "however"})


def is_noun(word: Word) -> bool:
    """Common or proper, singular or plural."""
    return word.tag.startswith("NN")


def is_adjective(word: Word) -> bool:
    """Comparatives and superlatives too."""
    return word.tag.startswith("JJ")


def is_verb(word: Word) -> bool:
    """Any form of a verb."""
    return word.tag.startswith("VB")


def is_copula(word: Word) -> bool:
    """A form of "be" that is no auxiliary."""
    return word.lemma == "be" and not word.dep.startswith("aux")


def with_conjuncts(words: list[Word]) -> list[Word]:
    """The words, each followed by those joined to it with "and", "but", "or" or a comma."""
    joined = []
    for word in words:
        joined.append(word)
        if word.children:
            joined += with_conjuncts(word.dependents("conj"))
    return joined


def first_conjunct(word: Word) -> Word:
    """The word that heads a list, and so holds its relation to the rest of the sentence."""
    while word.dep == "conj" and word.head:
        word = word.head
    return word


def is_contrasted(word: Word) -> bool:
    """Whether a conjunct is joined by "but" or its like."""
    links = word.head.dependents("cc") if word.dep == "conj" and word.head else []
    return any(link.lower in _CONTRASTS and link.index < word.index for link in links)


def follows_contrast(word: Word, sentence: Sentence) -> bool:
    """Whether "but" or its like comes earlier in the sentence."""
    return any(other.lower in _CONTRASTS for other in sentence.words[1 : word.index])


def is_compound_part(word: Word) -> bool:
    """Also the gerund in "good acting skills", which spaCy takes for one more adjective."""
    if word.head is None or word.head.index < word.index:
        return False
    is_adjacent = word.dep == "amod" and word.head.index == word.index + 1
    is_gerund = is_adjacent and word.tag in ("VBG", "NN")
    return word.dep == "compound" or (
        is_gerund and any(w.index == word.index - 1 for w in word.head.dependents("amod"))
    )


def compound_start(noun: Word, sentence: Sentence) -> Word:
    """The first word of the compound that ends in this noun: "battery life", "love-story"."""
    first = noun
    for word in reversed(sentence.words[: noun.index]):
        if word.head and word.head.index <= noun.index and is_compound_part(word):
            first = word
        elif word.tag != "HYPH":
            break
    return first


def compound_head(noun: Word) -> Word:
    """The last word of the compound that this noun is part of."""
    while noun.head and is_compound_part(noun):
        noun = noun.head
    return noun


def subjects(predicate: Word) -> list[Word]:
    """What a verb is said of, also through a conjunction or a relative clause."""
    found = predicate.dependents(*SUBJECT)
    if predicate.head:
        if predicate.dep in ("relcl", "acl") and all(w.tag in _RELATIVE_TAGS for w in found):
            return [predicate.head]
        if not found and predicate.dep == "conj":
            return subjects(predicate.head)
    return with_conjuncts(found)


def prepositional_objects(word: Word) -> Iterator[tuple[Word, Word]]:
    """Each preposition that hangs on the word, with each of its objects."""
    for preposition in word.dependents("prep", "agent"):
        for noun in with_conjuncts(preposition.dependents("pobj")):
            yield preposition, noun


def adverbs(word: Word) -> list[Word]:
    """The adverbs before a word that grade it, and theirs, in order."""
    found = []
    for adverb in word.dependents("advmod"):
        if adverb.index < word.index and adverb.lower not in _NEGATORS and adverb.tag != "WRB":
            found += [*adverbs(adverb), adverb]
    return found


def _own_negator(word: Word) -> Word | None:
    for child in word.children:
        if child.lower in _NEGATORS and child.dep not in ("cc", "prep", "intj", "attr", "dobj"):
            siblings = (*word.children, *child.children)
            if not any(
                w.index == child.index + 1 and w.lower in _CANCELS_NEGATION for w in siblings
            ):
                return child
        for grandchild in child.children if child.dep in ("advmod", *SUBJECT) else ():
            if grandchild.lower in _NEGATORS and grandchild.dep in ("neg", "det"):
                return None if child.lower in _CANCELS_NEGATION else grandchild
    return None


def _is_definite(noun: Word) -> bool:
    marks = noun.dependents("det", "poss")
    is_superlative = any(word.tag == "JJS" for word in noun.dependents("amod"))
    return not is_superlative and any(w.dep == "poss" or w.lower in _DEFINITE for w in marks)


def negation(word: Word) -> Word | None:
    """The word that negates this one: on it, on its noun, or on the verb that it completes."""
    if negator := _own_negator(word):
        return negator
    head = word.head
    if head is None:
        return None
    if word.dep == "conj":
        # "Not cheap or fast" and "neither cheap nor fast" deny both; "and" and "but" start anew.
        links = [link for link in head.dependents("cc") if link.lower in ("or", "nor")]
        return links[0] if links and links[0].lower == "nor" else negation(head) if links else None
    if word.dep == "pobj":
        return head if head.lower == "without" else None
    if word.dep == "amod" and head.dep == "dobj" and _is_definite(head):
        # "Don't buy this awful speaker" takes the awfulness for granted.
        return None
    if word.dep in (*PREDICATE, "amod", "attr", "advmod", "dobj", "xcomp"):
        return negation(head)
    if word.dep == "ccomp" and head.lemma in ("think", "believe", "find", "say", "call"):
        return _own_negator(head)
    return None
