"""Prune `joint` to a faster model, and teach that the full model's answers."""

import copy
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from aspectly.evaluation.examples import Coverage, Example
from aspectly.training.joint_batches import Batch, Encoded, draw_epoch
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.joint_network import JointNetwork, Scores, expression_log_probabilities
from aspectly.training.trainer import Checkpoint, Schedule, fit
from benchmarks.common import reviews
from recipe.pool import second_sources, training_pool
from recipe.pruning import prunable_weights, prune
from recipe.splits import training_arguments

# How many reviews of each. The left-out domains are not among them.
_UNLABELLED = {
    "unlabelled/restaurants-zomato.csv.gz": 9000,
    "unlabelled/airline-flights.csv": 800,
    "unlabelled/hotels-chicago.csv": 700,
    "amazon-stars/apple-products.csv": 900,
    "amazon-stars/cell-phones-reviews.csv.gz": 7000,
    "amazon-stars/datafiniti-amazon-devices.csv.gz": 6000,
}
_SCHEDULE = Schedule(epochs=1, encoder_rate=8e-5, head_rate=8e-5, batch_tokens=600)
_PRUNING_BATCHES = 50
_COMPARED_LAYERS = (3, 7, 11)


def _judgements(scores: Scores, teacher: Scores) -> Iterator[tuple[Tensor, Tensor]]:
    """Each kind of answer as log probabilities, with how much each one matters."""

    def either(logits: Tensor) -> Tensor:
        return functional.pad(logits[..., None], (1, 0)).log_softmax(-1)

    def sentiment(logits: Tensor, weight: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        yield logits[..., :3].log_softmax(-1), weight
        yield either(logits[..., 3]), weight

    rows, columns = teacher.links.shape[1:]
    yield either(scores.span_logits[..., :2]), teacher.possible[..., None].float()
    yield expression_log_probabilities(scores.span_logits), teacher.possible.float()
    is_aspect = teacher.aspect_logits.amax(-1).sigmoid()
    yield either(scores.links[:, :rows, :columns]), (teacher.links > -20).float()
    yield from sentiment(scores.aspect_sentiment[:, :rows], is_aspect)
    yield from sentiment(scores.pair_sentiment[:, :rows, :columns], teacher.links.sigmoid())


def _scores(network: JointNetwork, batch: Batch, *given: Tensor) -> tuple[Scores, Tensor]:
    """The network's answers, and the states of the layers that are compared."""
    states: list[Tensor] = []
    hooks = [
        network.get_submodule(f"encoder.encoder.layer.{at}").register_forward_hook(
            lambda _, __, output: states.append(output)
        )
        for at in _COMPARED_LAYERS
    ]
    scores = network(batch.ids, batch.mask, *(given or (batch.aspects[:, :0], None)))
    for hook in hooks:
        hook.remove()
    return scores, torch.stack(states)


def _sampled_loss(network: JointNetwork, encoded: list[Encoded]) -> Tensor:
    """The loss of answers drawn from the network itself. Its gradients give the Fisher matrix."""
    scores, _ = _scores(network, Batch.of(encoded, torch.device("cpu")))
    losses = [
        torch.randn_like(answers) * (answers.exp() * weight[..., None]).detach().sqrt() * answers
        for answers, weight in _judgements(scores, scores)
    ]
    return torch.stack([loss.sum() for loss in losses]).sum()


def _distance(
    student: JointNetwork, teacher: JointNetwork, encoded: list[Encoded], device: torch.device
) -> Tensor:
    batch = Batch.of(encoded, device)
    with torch.no_grad():
        taught, taught_states = _scores(teacher.to(device), batch)
    scores, states = _scores(student, batch, taught.aspects[:, 1:], taught.expressions)
    squares = (states - taught_states).square() / taught_states.var((1, 2, 3), keepdim=True)
    loss = (squares.mean((0, 3)) * batch.mask).sum()
    for (answers, weight), (targets, _) in zip(
        _judgements(scores, taught), _judgements(taught, taught), strict=True
    ):
        loss = loss + ((targets.exp() * (targets - answers)).sum(-1) * weight).sum()
    return loss / batch.mask.sum()


def _passages(data: Path, semeval: Path) -> list[Example]:
    sources = second_sources(data, semeval)
    for file, count in _UNLABELLED.items():
        texts = random.Random(0).sample(listed := reviews(data / file), min(count, len(listed)))
        sources[file] = [Example(text, (), Coverage.EXPRESSIONS, weight=0.25) for text in texts]
    return [one for pool in training_pool(sources, data, semeval).values() for one in pool]


def main() -> None:
    """Prune, train and export. The same command resumes a stopped run."""
    parser = training_arguments(__doc__)
    parser.add_argument("--share", type=float, default=0.4, help="of the encoder's weights to keep")
    parser.add_argument("--steps", type=int, default=2000)
    options = parser.parse_args()
    student, rng = TrainableJoint.from_folder(None), random.Random(0)
    network = student.network.eval()
    teacher, full = copy.deepcopy(network), prunable_weights(network.encoder)
    network.encoder.get_input_embeddings().requires_grad_(False)
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
    passages = _passages(options.data, options.semeval)
    batches: list[list[Encoded]] = []
    while len(batches) < max(options.steps, _PRUNING_BATCHES):
        batches += draw_epoch(passages, student.tokenizer, _SCHEDULE.batch_tokens, rng)
    torch.manual_seed(_SCHEDULE.seed)
    # What a unit is worth changes as others go, so it is measured twice.
    for share in (options.share**0.5, options.share):
        sample = rng.sample(batches, _PRUNING_BATCHES)
        prune(network.encoder, share * full, sample, partial(_sampled_loss, network))
    settings = {"share_of_weights": options.share, "steps": options.steps}
    checkpoint = Checkpoint.of(options.output, student.origin, settings)
    distance = partial(_distance, network, teacher)
    fit(network, [batches[: options.steps]], distance, _SCHEDULE, checkpoint)
    student.save(options.output, settings)
    checkpoint.path.unlink()


if __name__ == "__main__":
    main()
