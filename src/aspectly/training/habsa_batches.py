"""From items to tensors, and the focal loss on them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aspectly.evaluation.examples import Label
from aspectly.models.questions import InputConfig, Mark, Question
from aspectly.models.tokens import NO_SPAN, TokenSpan
from aspectly.training.aspect_data import Item
from aspectly.training.habsa_network import CLASSES, HabsaNetwork, Logits


@dataclass(frozen=True, slots=True)
class Lesson:
    """A question with its label. `evidence` is where the label's expression stands, if known."""

    question: Question
    label: Label
    evidence: TokenSpan
    weight: float


def lessons(
    items: Iterable[Item], input_config: InputConfig, tokenizer: Tokenizer
) -> Iterator[Lesson]:
    """Each item as the classifier will meet it."""
    for item in items:
        windows = [window for window in input_config.windows(item.text, tokenizer) if window.own]
        (term, span), expression = item.aspect, item.label.expression
        if expression and not span:
            # A label without a place is taught where its expression is.
            windows = [window for window in windows if window.tokens(expression)][:1] or windows
        for window, tokens in input_config.places(windows, span):
            evidence = (expression and window.tokens(expression)) or NO_SPAN
            question = input_config.question(window, term, tokens, tokenizer)
            yield Lesson(question, item.label, evidence, item.weight)


def _padded(rows: Iterable[Sequence[int]], filler: int, device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(device)


def run(network: HabsaNetwork, batch: Sequence[Lesson], device: torch.device) -> Logits:
    """Pad a batch and pass it through the network."""
    ids = _padded((one.question.ids for one in batch), -1, device)
    aspect = _padded((one.question.aspect for one in batch), -1, device)
    marks = _padded((one.question.marks for one in batch), Mark.SPECIAL, device)
    logits: Logits = network(ids.clamp(min=0), marks, aspect.clamp(min=0), ids >= 0, aspect >= 0)
    return logits


def inverse_frequencies(taught: Sequence[Lesson]) -> dict[tuple[int, ...], float]:
    """A weight for each class, such that the mean over the lessons is 1."""
    counts = Counter(lesson.label.strengths for lesson in taught if lesson.label.mentioned)
    return {classes: counts.total() / len(counts) / count for classes, count in counts.items()}


def focal_loss(
    logits: Logits,
    batch: Sequence[Lesson],
    class_weights: dict[tuple[int, ...], float],
    focus: float,
    mention_head: bool,
) -> Tensor:
    """Equation 22, summed. A label that gives only a polarity allows both of its classes."""
    new = logits.classes.new_tensor
    labels = [lesson.label for lesson in batch]
    allowed = new([[c - 2 in label.strengths for c in range(CLASSES)] for label in labels])
    right = (logits.classes.softmax(-1) * allowed).sum(-1).clamp(1e-8, 1 - 1e-7)
    weights = new([class_weights.get(x.strengths, 1.0) * x.mentioned for x in labels])
    loss = -(weights * (1 - right) ** focus * right.log()).sum()
    if mention_head:
        unplaced = new([label.aspect is None for label in labels])
        loss += functional.binary_cross_entropy_with_logits(
            logits.mentioned[:, 0], new([x.mentioned for x in labels]), unplaced, reduction="sum"
        )
    return loss


def evidence_loss(logits: Logits, batch: Sequence[Lesson]) -> Tensor:
    """Draw the attention to a labelled expression, so that the heatmap shows the reason."""
    evidence = logits.attention.new_tensor([lesson.evidence for lesson in batch])
    positions = torch.arange(logits.attention.shape[1], device=evidence.device)
    inside = (positions >= evidence[:, :1]) & (positions <= evidence[:, 1:])
    share = (logits.attention * inside).sum(-1).clamp(min=1e-8)
    return -(share.log() * (evidence[:, 0] > 0)).sum()
