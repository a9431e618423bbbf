"""The rules behind an opinion, and the parse that they read."""

from collections.abc import Iterable

from spacy import displacy

from aspectly.opinion import Opinion
from aspectly.rules import hierarchical, mlrb, phrases, pronouns, propagation
from aspectly.rules.words import Sentence, Word

DESCRIPTIONS = {
    **{
        rule.__name__: rule.__doc__ or ""
        for rule in (*hierarchical.RULES, *mlrb.SEQUENCE_RULES, *mlrb.VERB_RULES)
    },
    **{rule.name: rule.description for rule in propagation.RULES},
    **phrases.DESCRIPTIONS,
    "pronoun": pronouns.DESCRIPTION,
}


def rules_fired(opinions: Iterable[Opinion]) -> dict[str, str]:
    """Each rule that found one of the opinions, with what it looks for."""
    names = (name for opinion in opinions if opinion.rule for name in opinion.rule.split("+"))
    return {name: DESCRIPTIONS[name] for name in names}


def _arc(word: Word, head: Word) -> dict[str, object]:
    start, end = sorted((word.index, head.index))
    direction = "left" if word.index < head.index else "right"
    return {"start": start, "end": end, "label": word.dep, "dir": direction}


def dependency_plot(sentences: Iterable[Sentence]) -> str:
    """An HTML page with each sentence's dependency tree. displaCy escapes the words."""
    trees = [
        {
            "words": [{"text": word.text, "tag": word.tag} for word in sentence.words],
            "arcs": [_arc(word, word.head) for word in sentence.words if word.head],
        }
        for sentence in sentences
    ]
    page = displacy.render(trees, manual=True, page=True, jupyter=False, options={"distance": 110})
    return page.replace("<head>", '<head><meta charset="utf-8">', 1)
