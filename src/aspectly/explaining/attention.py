"""Explain a classifier's prediction by its attention, as the AAC-HABSA paper does."""

from bisect import bisect_right

import numpy as np

from aspectly.explaining.heatmap import Explanation, WeightedWord
from aspectly.models.habsa import Answer, HabsaModel, Verdict, polarity_shares
from aspectly.models.questions import Mark, Question
from aspectly.models.windows import Window

REMOVED_WORDS = 3
_CLASS_EDGES = (-0.6, -0.2, 0.2, 0.6)
_HALVED_STRENGTHS = np.linspace(-1, 1, 5)


def word_tokens(window: Window) -> list[list[int]]:
    """The positions of each word's tokens."""
    words: list[list[int]] = []
    for position in range(1, len(window.ids) - 1):
        at = window.origin + window.offsets[position][0]
        touches = bool(words) and window.offsets[position - 1][1] >= window.offsets[position][0]
        if (
            touches
            and window.text[at - 1 : at + 1].replace("'", "a").replace("\u2019", "a").isalnum()
        ):
            words[-1].append(position)
        else:
            words.append([position])
    return words


def removable(words: list[list[int]], question: Question, answer: Answer) -> list[list[int]]:
    """The words other than the aspect itself, the most attended first."""
    others = [word for word in words if question.marks[word[0]] != Mark.MENTION]
    return sorted(others, key=lambda word: -answer.attention[word].sum())


def removal_count(candidates: list[list[int]]) -> int:
    """Three words, but never more than half of a short text."""
    return min(REMOVED_WORDS, len(candidates) // 2)


def change_without(
    words: list[list[int]], question: Question, answer: Answer, model: HabsaModel
) -> float:
    """How far the probability of the predicted polarity moves when the words are removed."""
    before = polarity_shares(answer.classes)
    shorter = question.without({position for word in words for position in word})
    return float(abs(before - polarity_shares(model.run(shorter).classes))[before.argmax()])


def explain(prediction: Verdict, model: HabsaModel) -> Explanation:
    """The heatmap and the paper's three measures."""
    if prediction.evidence is None:
        return Explanation(prediction.opinion, [], 0.0, 0, 0.0, 0.0)
    window, question, answer = prediction.evidence
    words, sentiments = word_tokens(window), answer.token_classes @ _HALVED_STRENGTHS
    attention = np.array([answer.attention[word].sum() for word in words], float).clip(1e-12)
    products = np.array([answer.attention[word] @ sentiments[word] for word in words])
    candidates = removable(words, question, answer)
    top, score = candidates[: removal_count(candidates)], float(products.sum())
    return Explanation(
        opinion=prediction.opinion,
        words=[
            WeightedWord(
                window.span((word[0], word[-1])), round(share, 4), round(product / share, 4)
            )
            for word, share, product in zip(
                words, attention.tolist(), products.tolist(), strict=True
            )
        ],
        score=round(score, 4),
        score_strength=bisect_right(_CLASS_EDGES, score) - 2,
        entropy=round(float(-(attention * np.log(attention)).sum()), 4),
        faithfulness=round(change_without(top, question, answer, model), 4),
    )
