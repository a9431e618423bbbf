"""The loss of `joint`'s head for statements, on labels or on a teacher's answers."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from aspectly.models.statements import STATEMENT_KINDS, VECTOR_SIZE
from aspectly.training.joint_batches import Batch, Encoded
from aspectly.training.joint_loss import joint_loss
from aspectly.training.joint_network import JointNetwork, Scores
from recipe.meanings import Meanings

_TAG_WEIGHT, _BEGINS_WEIGHT, _COSINE_WEIGHT, _NAME_WEIGHT = 0.35, 0.6, 6.0, 0.7
_TEMPERATURE = 0.06


class StatementTargets(NamedTuple):
    """What the head should give for a batch."""

    kinds: Tensor  # [batch, token, 4]: probabilities, all zero where nothing is known
    begins: Tensor  # [batch, token]
    clauses: Tensor  # [clause, 3]: row, first token, last token
    vectors: Tensor  # [clause, VECTOR_SIZE]


def labelled_targets(
    encoded: Sequence[Encoded], width: int, meanings: Meanings
) -> StatementTargets:
    """From labels. A statement of no kind, such as a bare term, teaches only its vector."""
    kinds = torch.zeros(len(encoded), width, len(STATEMENT_KINDS) + 1)
    begins, clauses, vectors = torch.zeros(kinds.shape[:2]), [], [torch.zeros(0, VECTOR_SIZE)]
    for row, passage in enumerate(encoded):
        if passage.statements is not None and all(one.kind for one in passage.statements):
            kinds[row, 1 : len(passage.ids) - 1, 0] = 1
        for one in passage.statements or ():
            first, last = one.span
            clauses.append([row, first, last])
            vectors.append(meanings.target(one)[None])
            if one.kind:
                kinds[row, first : last + 1] = 0
                kinds[row, first : last + 1, STATEMENT_KINDS.index(one.kind) + 1] = 1
                begins[row, first] = 1
    spans = torch.tensor(clauses, dtype=torch.long).view(-1, 3)
    return StatementTargets(kinds, begins, spans, torch.cat(vectors))


def clause_vectors(vectors: Tensor, clauses: Tensor) -> Tensor:
    """The unit vector of each clause, from its tokens'."""
    rows, first, last = clauses.T
    totals = vectors.float().cumsum(1)
    return functional.normalize(totals[rows, last] - totals[rows, first - 1])


def statement_loss(scores: Scores, targets: StatementTargets, names: Tensor) -> Tensor:
    """The summed loss. Ranking the issues' `names` rightly keeps near issues apart."""
    kinds, begins, clauses, wanted = (x.to(scores.tags.device) for x in targets)
    with torch.autocast(scores.tags.device.type, enabled=False):
        tags = -(kinds * scores.tags[..., :-1].log_softmax(-1)).sum()
        starts = functional.binary_cross_entropy_with_logits(
            scores.tags[..., -1], begins.float(), kinds[..., 1:].sum(-1).float(), reduction="sum"
        )
        found, wanted = clause_vectors(scores.vectors, clauses), wanted.float()
        own, right = ((x @ names.to(x).T / _TEMPERATURE).log_softmax(-1) for x in (found, wanted))
        ranking = functional.kl_div(own, right, reduction="sum", log_target=True)
        distance = (1 - (found * wanted).sum(-1)).sum()
    meaning = _COSINE_WEIGHT * distance + _NAME_WEIGHT * ranking
    return _TAG_WEIGHT * tags + _BEGINS_WEIGHT * starts + meaning


def full_loss(
    network: JointNetwork,
    meanings: Meanings | None,
    names: Tensor,
    encoded: list[Encoded],
    device: torch.device,
    multiple: int,
) -> Tensor:
    """The loss of one batch's opinions and, with `meanings`, of its statements, per token."""
    batch = Batch.of(encoded, device, multiple)
    scores = network(*batch.inputs)
    if meanings is None:
        return joint_loss(scores, batch)
    statements = statement_loss(
        scores, labelled_targets(encoded, batch.ids.shape[1], meanings), names
    )
    return joint_loss(scores, batch) + statements / batch.mask.sum()
