"""Make the shipped `joint`: prune a full model, and teach it the answers of that and RoBERTa."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from aspectly.progress import tracked
from aspectly.training.joint_batches import Batch, Encoded, draw_epoch
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.joint_network import JointNetwork, Scores, expression_log_probabilities
from aspectly.training.trainer import Checkpoint, Hardware, Schedule, fit
from recipe.lessons import lesson_texts
from recipe.pool import second_sources, training_pool
from recipe.pruning import prunable_weights, prune
from recipe.splits import training_arguments
from recipe.teacher import FAST_ATTENTION, trained_teacher
from recipe.thresholds import tune

_SCHEDULE = Schedule(epochs=1, encoder_rate=1.5e-4, head_rate=1.5e-4, batch_tokens=1000)
# The share of the encoder's weights that a stage keeps, and its steps.
_STAGES = ((0.55, 700), (0.42, 400), (0.35, 8500))
_PRUNING_BATCHES = 30
_LARGE_TEACHERS_SHARE = 0.55
_TEMPERATURE = 2


class Lesson(NamedTuple):
    """A batch, and the teachers' answers to it."""

    ids: Tensor
    mask: Tensor
    taught: Scores


def _converted(scores: Scores, device: torch.device, precision: torch.dtype) -> Scores:
    return Scores(*(x.to(device, precision if x.is_floating_point() else None) for x in scores))


def blended(large: JointNetwork, full: JointNetwork, ids: Tensor, mask: Tensor) -> Scores:
    """The two teachers' mean logits for the large one's candidates, with the other's states."""
    first = large(ids, mask, ids.new_zeros(len(ids), 0, 2), None)
    second: Scores = full(ids, mask, first.aspects[:, 1:], first.expressions, guessing=False)
    means = {
        name: torch.lerp(own.float(), other.float(), _LARGE_TEACHERS_SHARE)
        for name, own, other in zip(Scores._fields, second, first, strict=True)
        if own.is_floating_point() and name != "states"
    }
    return second._replace(**means)


def lessons_from(
    large: JointNetwork, full: JointNetwork, batches: Sequence[list[Encoded]]
) -> Iterator[Lesson]:
    """Each batch with its answers, in half precision to save memory."""
    hardware, cpu = Hardware.best(), torch.device("cpu")
    large, full = (teacher.to(hardware.device).eval() for teacher in (large, full))
    # One autocast for all batches converts the weights once.
    with torch.no_grad(), hardware.autocast():
        for encoded in tracked(batches, "Asking the teachers"):
            batch = Batch.of(encoded, hardware.device)
            taught = _converted(blended(large, full, batch.ids, batch.mask), cpu, torch.float16)
            yield Lesson(batch.ids.cpu(), batch.mask.cpu(), taught)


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


def _answers(network: JointNetwork, lesson: Lesson, device: torch.device) -> tuple[Scores, Scores]:
    """The network's scores for the teachers' candidates, and the teachers' own."""
    ids, mask = lesson.ids.to(device), lesson.mask.to(device)
    taught = _converted(lesson.taught, device, torch.float32)
    return network(ids, mask, taught.aspects[:, 1:], taught.expressions, guessing=False), taught


def _sampled_loss(network: JointNetwork, lesson: Lesson) -> Tensor:
    """The loss of answers drawn from the network itself. Its gradients give the Fisher matrix."""
    scores, taught = _answers(network, lesson, torch.device("cpu"))
    losses = [
        torch.randn_like(answers) * (answers.exp() * weight[..., None]).detach().sqrt() * answers
        for answers, weight in _judgements(scores, taught, 1)
    ]
    return torch.stack([loss.sum() for loss in losses]).sum()


def distance(student: JointNetwork, lesson: Lesson, device: torch.device) -> Tensor:
    """How far the student's answers and last states are from those that it is taught, per token."""
    scores, taught = _answers(student, lesson, device)
    mask = lesson.mask.to(device)
    loss = ((scores.states - taught.states).square().mean(-1) * mask).sum() / taught.states.var()
    own, right = (_judgements(one, taught, _TEMPERATURE) for one in (scores, taught))
    for (answers, weight), (targets, _) in zip(own, right, strict=True):
        divergence = (targets.exp() * (targets - answers)).sum(-1)
        loss = loss + _TEMPERATURE**2 * (divergence * weight).sum()
    return loss / mask.sum()


def teach(student: TrainableJoint, lessons: Sequence[Lesson], folder: Path) -> None:
    """Prune and train by turns, since what a unit is worth changes as others go."""
    network, rng = student.network.eval(), random.Random(_SCHEDULE.seed)
    network.encoder.get_input_embeddings().requires_grad_(False)
    network.encoder.set_attn_implementation(FAST_ATTENTION)
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
    endless = chain.from_iterable(rng.sample(lessons, len(lessons)) for _ in count())
    weights = prunable_weights(network.encoder)
    for share, steps in _STAGES:
        torch.manual_seed(_SCHEDULE.seed)
        sample = rng.sample(lessons, _PRUNING_BATCHES)
        prune(network.encoder, share * weights, sample, partial(_sampled_loss, network))
        checkpoint = Checkpoint.of(folder / str(share), student.origin, _SCHEDULE, _STAGES)
        batches = list(islice(endless, steps))
        fit(network, [batches], partial(distance, network), _SCHEDULE, checkpoint)


def main() -> None:
    """Train the large teacher, then the student. The same command resumes a stopped run."""
    options = training_arguments(__doc__, model=True).parse_args()
    folders = options.data, options.semeval
    work = options.output.with_name(f"{options.output.name}-work")
    student = TrainableJoint.from_folder(options.model)
    if not (stored := work / "lessons.pt").exists():
        pools = training_pool(second_sources(*folders), *folders)
        large = trained_teacher(list(chain(*pools.values())), student.tokenizer, work / "teacher")
        texts = list(chain(*lesson_texts(pools, *folders).values()))
        batches = draw_epoch(texts, student.tokenizer, _SCHEDULE.batch_tokens, random.Random(0))
        torch.save(list(lessons_from(large, student.network, batches)), stored)
    with torch.serialization.safe_globals([Lesson, Scores]):
        teach(student, torch.load(stored, mmap=True), work)
    student.save(options.output, {"stages": _STAGES})
    tune(options.output, *folders)


if __name__ == "__main__":
    main()
