"""The loss of `joint`. Each part counts only on sentences whose set labels it."""

import torch
from torch import Tensor
from torch.nn import functional

from aspectly.evaluation.examples import Coverage
from aspectly.training.joint_batches import UNKNOWN, Batch
from aspectly.training.joint_network import Scores, expression_log_probabilities


def _binary(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets.float(), reduction="none")
    return (losses * known).sum()


def _same(candidates: Tensor, gold: Tensor) -> Tensor:
    """[batch, candidate, label]: whether the two are one span."""
    return (candidates[..., None, :] == gold[:, None]).all(-1)


def _span_loss(scores: Scores, batch: Batch) -> Tensor:
    named, expressed = (spans[:, None, :, 0] > 0 for spans in (batch.aspects, batch.expressions))
    is_aspect = _same(scores.spans, batch.aspects) & named
    is_expression = _same(scores.spans, batch.expressions) & expressed
    mentions, expressions, unnamed = (
        batch.covers[kind][:, None] & scores.possible
        for kind in (Coverage.MENTIONS, Coverage.EXPRESSIONS, Coverage.UNNAMED)
    )
    mentioned, judged = is_aspect.any(-1), (is_aspect & expressed).any(-1)
    loss = _binary(scores.span_logits[..., 0], judged, expressions | (mentions & ~mentioned))
    loss += _binary(scores.span_logits[..., 1], mentioned, mentions)

    nothing, of_named, of_unnamed = expression_log_probabilities(scores.span_logits).unbind(-1)
    # A set without unnamed aspects leaves their expressions unmarked: it only says "not named".
    likelihood = torch.where(unnamed, nothing, torch.logaddexp(nothing, of_unnamed))
    likelihood = torch.where((is_expression & ~named).any(-1), of_unnamed, likelihood)
    likelihood = torch.where((is_expression & named).any(-1), of_named, likelihood)
    return loss - (likelihood * expressions).sum()


def _link_loss(scores: Scores, batch: Batch) -> Tensor:
    is_aspect = _same(scores.aspects, batch.aspects)
    is_expression = _same(scores.expressions, batch.expressions)
    linked = (is_aspect[:, :, None] & is_expression[:, None]).any(-1)
    known_aspect = (scores.aspects[..., 0] > 0) & batch.covers[Coverage.EXPRESSIONS][:, None]
    known_aspect[:, 0] = batch.covers[Coverage.UNNAMED]
    known_aspect &= _first_of_its_kind(scores.aspects)
    known_expression = (scores.expressions[..., 0] > 0) & _first_of_its_kind(scores.expressions)
    return _binary(scores.links, linked, known_aspect[:, :, None] & known_expression[:, None])


def _first_of_its_kind(candidates: Tensor) -> Tensor:
    """A gold span is often a guess too. Counting it twice would inflate the probabilities."""
    return ~_same(candidates, candidates).tril(-1).any(-1)


def _sentiment_loss(logits: Tensor, batch: Batch, known: Tensor) -> Tensor:
    polarity = functional.cross_entropy(
        logits[..., :3].transpose(1, 2), batch.polarities, reduction="none", label_smoothing=0.03
    )
    graded = known & (batch.strong != UNKNOWN)
    return (polarity * known).sum() + _binary(logits[..., 3], batch.strong == 1, graded)


def joint_loss(scores: Scores, batch: Batch) -> Tensor:
    """The summed loss of a batch, per token."""
    labels = torch.arange(batch.aspects.shape[1], device=batch.ids.device)
    named, expressed = batch.aspects[..., 0] > 0, batch.expressions[..., 0] > 0
    # Label i gave aspect candidate i + 1 and expression candidate i. A label with neither span
    # grades the whole sentence, through [CLS].
    loss = _sentiment_loss(scores.aspect_sentiment[:, labels + 1], batch, named | ~expressed)
    loss += _sentiment_loss(scores.pair_sentiment[:, labels + 1, labels], batch, expressed)
    return (loss + _span_loss(scores, batch) + _link_loss(scores, batch)) / batch.mask.sum()


def retention_loss(scores: Scores, before: Scores, batch: Batch) -> Tensor:
    """Keeps the statements and vectors of `before` while only opinions are labelled, per token.

    Where a labelled expression has the opposite polarity, problem and praise trade places.
    """
    kinds = before.tags[..., :-1].softmax(-1)
    positions = torch.arange(kinds.shape[1], device=kinds.device)[:, None]
    first, last = batch.expressions[:, None].unbind(-1)
    inside = (first > 0) & (first <= positions) & (positions <= last)
    negative, positive = ((inside & (batch.polarities[:, None] == x)).any(-1) for x in (0, 2))
    is_opposed = (positive & (kinds.argmax(-1) == 1)) | (negative & (kinds.argmax(-1) == 2))
    # A clause is longer than its expression. In a passage of one polarity, all of it turns.
    is_mixed = (negative.any(1) & positive.any(1))[:, None]
    is_opposed |= is_opposed.any(1, keepdim=True) & ~is_mixed
    kinds = torch.where(is_opposed[..., None], kinds[..., [0, 2, 1, 3]], kinds)
    known = (batch.mask > 0) & (is_opposed | ~is_opposed.any(1, keepdim=True))
    loss = -((kinds * scores.tags[..., :-1].log_softmax(-1)).sum(-1) * known).sum()
    loss += _binary(scores.tags[..., -1], before.tags[..., -1].sigmoid(), known)
    drift = (scores.vectors - before.vectors).square().mean(-1) / before.vectors.var()
    return (loss + (drift * batch.mask).sum()) / batch.mask.sum()
