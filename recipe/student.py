"""Distil `joint` into fewer layers: the labels' loss, and the distance to the teacher's states."""

import copy
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from aspectly.training.joint import fit_joint
from aspectly.training.joint_batches import Batch
from aspectly.training.joint_folder import TrainableJoint
from recipe.joint import SECOND_STAGE, pooled
from recipe.pool import second_sources, training_pool
from recipe.splits import training_arguments


def main() -> None:
    """Start from evenly spaced layers of the teacher, train and export."""
    parser = training_arguments(__doc__)
    parser.add_argument("--teacher", type=Path, help="default: the shipped model")
    parser.add_argument("--layers", type=int, default=6)
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    student = TrainableJoint.from_folder(options.teacher)
    encoder = student.network.encoder
    teacher, layers = (
        copy.deepcopy(encoder).eval(),
        list(encoder.get_submodule("encoder.layer").children()),
    )
    kept = torch.linspace(0, len(layers) - 1, options.layers).round().int().tolist()
    encoder.set_submodule("encoder.layer", nn.ModuleList(layers[at] for at in kept))
    encoder.config.num_hidden_layers = options.layers
    states: list[Tensor] = []
    hook = encoder.register_forward_hook(lambda _, __, out: states.append(out.last_hidden_state))

    def distance(batch: Batch) -> Tensor:
        with torch.no_grad():
            taught = teacher.to(batch.ids.device)(batch.ids, batch.mask).last_hidden_state
        squares: Tensor = (states.pop() - taught).square().mean(-1) / taught.var()
        return (squares * batch.mask).sum() / batch.mask.sum()

    folders = options.data, options.semeval
    passages = pooled(training_pool(second_sources(*folders), *folders))
    schedule = replace(SECOND_STAGE, epochs=options.epochs, encoder_rate=2e-4)
    checkpoint = fit_joint(student, passages, options.output, schedule, distance)
    hook.remove()
    student.save(options.output, {"distilled_layers": kept})
    checkpoint.path.unlink()


if __name__ == "__main__":
    main()
