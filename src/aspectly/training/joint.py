"""Train `joint`, from a trained model or from a pretrained encoder."""

import copy
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from aspectly.disk.staging import check_output_folder
from aspectly.evaluation.examples import Example
from aspectly.models.folder import CONFIG, GRAPH, TOKENIZER
from aspectly.progress import messages
from aspectly.training.joint_batches import Batch, Encoded, draw_epoch
from aspectly.training.joint_folder import TrainableJoint
from aspectly.training.joint_loss import joint_loss, retention_loss
from aspectly.training.joint_network import JointNetwork
from aspectly.training.languages import shipped_start, taught_languages
from aspectly.training.trainer import Checkpoint, Schedule, fit

FINE_TUNING = Schedule(epochs=6, encoder_rate=1e-4, head_rate=1e-3, batch_tokens=400)
FROM_ENCODER = Schedule(epochs=11, encoder_rate=1.2e-4, head_rate=1e-3, batch_tokens=800)


def labelled_loss(
    network: JointNetwork,
    encoded: list[Encoded],
    device: torch.device,
    original: JointNetwork | None = None,
) -> Tensor:
    """The network's loss on one batch's labels, and for straying from `original`'s statements."""
    batch = Batch.of(encoded, device)
    scores = network(*batch.inputs)
    if original is None:
        return joint_loss(scores, batch)
    with torch.no_grad():
        before = original.to(device)(*batch.inputs, guessing=False)
    return joint_loss(scores, batch) + retention_loss(scores, before, batch)


def train_joint(
    passages: Sequence[Example],
    output: Path,
    schedule: Schedule,
    *,
    model: Path | None = None,
    encoder: str | None = None,
) -> None:
    """Train on cut passages and write a model folder. The same call resumes a stopped run.

    It starts from `encoder` if given, else from the `model` folder, else from the shipped one for
    the passages' languages. The result reads those languages too.
    """
    check_output_folder(output, [GRAPH, TOKENIZER, CONFIG])
    torch.manual_seed(schedule.seed)
    languages = taught_languages(passage.text for passage in passages)
    model = model or shipped_start(languages)
    joint = TrainableJoint.from_encoder(encoder) if encoder else TrainableJoint.from_folder(model)
    joint = replace(joint, languages=tuple(sorted({*joint.languages, *languages})))
    # Frozen, words that training never sees keep their place among those that it does.
    joint.network.encoder.get_input_embeddings().requires_grad_(False)
    rng = random.Random(schedule.seed)
    epochs = [
        draw_epoch(passages, joint.tokenizer, schedule.batch_tokens, rng)
        for _ in range(schedule.epochs)
    ]
    checkpoint = Checkpoint.of(output, joint.origin, schedule, passages)
    original = copy.deepcopy(joint.network).eval() if joint.network.statement_reader else None
    loss_of = partial(labelled_loss, joint.network, original=original)
    fit(joint.network, epochs, loss_of, schedule, checkpoint)
    messages.print("Exporting the int8 model.")
    joint.save(output, {"passages": len(passages), **asdict(schedule)})
    checkpoint.path.unlink(missing_ok=True)
