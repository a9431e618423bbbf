"""A teacher's answers to batches of text, and how far a student is from them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from aspectly.models.statements import tagged_clauses
from aspectly.training.joint_batches import Batch, Encoded
from aspectly.training.joint_folder import tag_probabilities
from aspectly.training.joint_network import JointNetwork, Scores, expression_log_probabilities
from aspectly.training.trainer import Hardware
from recipe.statement_loss import StatementTargets, clause_vectors, statement_loss

# On a CPU, each new shape of a bf16 product is compiled first, and a pruned student's layers all
# differ. Batches of few shapes, whose kernels stay cached, make its training three times as fast.
MULTIPLE = 4
_TEMPERATURE = 2
_LONGEST_PHRASE = 8


class DistillationBatch(NamedTuple):
    """A batch, and the teacher's answers to it."""

    ids: Tensor
    mask: Tensor
    columns: Tensor
    opinions: Scores
    statements: StatementTargets


def _converted(scores: Scores, device: torch.device, precision: torch.dtype) -> Scores:
    return Scores(*(x.to(device, precision if x.is_floating_point() else None) for x in scores))


def _blended(first: Scores, batch: Batch, other: JointNetwork, share: float) -> Scores:
    """The mean logits for the first's candidates, of which `share` is the other network's."""
    candidates = first.aspects[:, 1:], first.expressions
    second: Scores = other(batch.ids, batch.mask, None, *candidates, guessing=False)
    means = {
        name: torch.lerp(own.float(), theirs.float(), share)
        for name, own, theirs in zip(Scores._fields, first, second, strict=True)
        if own.is_floating_point() and name not in ("tags", "vectors")
    }
    return first._replace(**means)


def _statement_targets(teacher: JointNetwork, scores: Scores, batch: Batch) -> StatementTargets:
    tags, clauses = tag_probabilities(teacher, batch.ids, scores.tags).cpu(), []
    for row, length in enumerate(batch.mask.sum(1).tolist()):
        found = [clause.tokens for clause in tagged_clauses(tags[row, :length].numpy())]
        whole = [(1, length - 2)] if 0 < length - 2 <= _LONGEST_PHRASE else []
        clauses += [(row, *tokens) for tokens in found or whole]
        tags[row, 0] = tags[row, length - 1 :] = 0
    spans = torch.tensor(clauses, dtype=torch.long).view(-1, 3)
    vectors = clause_vectors(scores.vectors.cpu(), spans)
    return StatementTargets(tags[..., :-2].clone(), tags[..., -2].clone(), spans, vectors.half())


def answered(
    teacher: JointNetwork,
    batches: Sequence[list[Encoded]],
    other: JointNetwork | None,
    share: float,
) -> Iterator[DistillationBatch]:
    """Each batch with its answers. The `other` network has this `share` in the opinions."""
    hardware, cpu = Hardware.best(), torch.device("cpu")
    for network in filter(None, (teacher, other)):
        network.to(hardware.device).eval()
    # One autocast for all batches converts the weights once.
    with torch.no_grad(), hardware.autocast():
        for encoded in batches:
            batch = Batch.of(encoded, hardware.device, MULTIPLE)
            scores = teacher(batch.ids, batch.mask, batch.columns, batch.aspects[:, :0], None)
            statements = _statement_targets(teacher, scores, batch)
            scores = _blended(scores, batch, other, share) if other else scores
            scores = scores._replace(tags=torch.zeros(0), vectors=torch.zeros(0))
            inputs = batch.ids.cpu(), batch.mask.cpu(), batch.columns.cpu()
            yield DistillationBatch(*inputs, _converted(scores, cpu, torch.float16), statements)


def _judgements(
    scores: Scores, teacher: Scores, temperature: float
) -> Iterator[tuple[Tensor, Tensor]]:
    """Each kind of answer as log probabilities, with how much each one matters."""

    def either(logits: Tensor) -> Tensor:
        return functional.logsigmoid(torch.stack([-logits, logits], -1) / temperature)

    def sentiment(logits: Tensor, weight: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        yield (logits[..., :3] / temperature).log_softmax(-1), weight
        yield either(logits[..., 3]), weight

    yield either(scores.span_logits[..., :2]), teacher.possible[..., None].float()
    yield expression_log_probabilities(scores.span_logits / temperature), teacher.possible.float()
    yield either(scores.links), (teacher.links > -20).float()
    is_aspect = (teacher.aspect_logits.amax(-1) / temperature).sigmoid()
    yield from sentiment(scores.aspect_sentiment, is_aspect)
    yield from sentiment(scores.pair_sentiment, (teacher.links / temperature).sigmoid())


def _answers(
    network: JointNetwork, lesson: DistillationBatch, device: torch.device
) -> tuple[Scores, Scores]:
    """The network's scores for the teacher's candidates, and the teacher's own."""
    inputs = (x.to(device) for x in (lesson.ids, lesson.mask, lesson.columns))
    taught = _converted(lesson.opinions, device, torch.float32)
    return network(*inputs, taught.aspects[:, 1:], taught.expressions, guessing=False), taught


def sampled_loss(network: JointNetwork, lesson: DistillationBatch) -> Tensor:
    """The loss of answers drawn from the network itself. Its gradients give the Fisher matrix."""
    scores, taught = _answers(network, lesson, torch.device("cpu"))
    losses = [
        torch.randn_like(answers) * (answers.exp() * weight[..., None]).detach().sqrt() * answers
        for answers, weight in _judgements(scores, taught, 1)
    ]
    return torch.stack([loss.sum() for loss in losses]).sum()


def distance(
    student: JointNetwork, names: Tensor, lesson: DistillationBatch, device: torch.device
) -> Tensor:
    """How far the student's answers are from those that it is taught, per token."""
    scores, taught = _answers(student, lesson, device)
    loss = statement_loss(scores, lesson.statements, names)
    own, right = (_judgements(one, taught, _TEMPERATURE) for one in (scores, taught))
    for (answers, weight), (targets, _) in zip(own, right, strict=True):
        divergence = (targets.exp() * (targets - answers)).sum(-1)
        loss = loss + _TEMPERATURE * (divergence * weight).sum()
    return loss / lesson.mask.sum()
