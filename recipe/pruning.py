"""Remove the attention heads and feed-forward units that a loss misses least.

Optimal Brain Surgeon (Hassibi and Stork 1993): the units that stay are refitted to stand in for
those that go. Weighing each error by the gradient that meets it lets all layers be compared.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

BatchT = TypeVar("BatchT")
_UNITS_PER_STEP = 32
_FEWEST_UNITS = 32
_DAMPING = 1e-3


@dataclass
class _Block:
    """Units that `sources` compute and `sink` sums. They go in groups: a head, or one by one."""

    sources: list[nn.Linear]
    sink: nn.Linear
    group: int
    # Second moments of the units, with a constant for the bias, and of the sink's gradient.
    units: Tensor = field(default_factory=lambda: torch.zeros(()))
    gradients: Tensor = field(default_factory=lambda: torch.zeros(()))
    mass: float = 0

    @property
    def weights_per_unit(self) -> int:
        return (len(self.sources) + 1) * len(self.sink.weight)

    def observe(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        def add(gradient: Tensor) -> None:
            gradient = gradient.flatten(0, 1)
            # Padding has no gradient, so this also leaves it out.
            pull = gradient.norm(dim=1, keepdim=True)
            units = nn.functional.pad(inputs[0].detach().flatten(0, 1), (0, 1), value=1.0)
            self.units = self.units + (units * pull).T @ units
            self.gradients = self.gradients + gradient.T @ gradient
            self.mass += float(pull.sum())

        output.register_hook(add)

    def narrowings(self) -> Iterator[tuple[float, Tensor, Tensor]]:
        """Step by step: the loss per weight saved, the units kept, and the refitted sink."""
        moments, gradients = (self.units / self.mass).double(), self.gradients.double()
        damping = _DAMPING * moments.diag()[:-1].mean()
        inverse = torch.linalg.inv(moments + damping * torch.eye(len(moments)))
        sink = torch.cat([self.sink.weight, self.sink.bias[:, None]], 1).detach().double()
        while (width := len(inverse) - 1) > _FEWEST_UNITS:
            groups = torch.arange(width).view(-1, self.group)
            columns = sink.T[groups]
            errors = (columns.flatten(0, 1) @ gradients).view_as(columns) @ columns.mT
            losses = torch.linalg.solve(inverse[groups[..., None], groups[:, None]], errors)
            order = losses.diagonal(dim1=1, dim2=2).sum(1).argsort()
            gone = groups[order[: _UNITS_PER_STEP // self.group]].flatten()
            stays = ~torch.isin(torch.arange(len(inverse)), gone)
            own = inverse[gone][:, gone]
            loss = torch.linalg.solve(own, sink[:, gone].T @ gradients @ sink[:, gone]).trace()
            standing_in = torch.linalg.solve(own, inverse[gone][:, stays])
            sink = sink[:, stays] - sink[:, gone] @ standing_in
            inverse = inverse[stays][:, stays] - inverse[stays][:, gone] @ standing_in
            yield float(loss) / (len(gone) * self.weights_per_unit), stays[:-1], sink.float()

    def narrow(self, kept: Tensor, sink: Tensor) -> None:
        for source in self.sources:
            _set_weights(source, source.weight[kept], source.bias[kept])
        _set_weights(self.sink, sink[:, :-1], sink[:, -1])


def _set_weights(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = (nn.Parameter(x.detach().contiguous()) for x in (weight, bias))


def _blocks(encoder: PreTrainedModel) -> Iterator[_Block]:
    layers: Any = encoder.get_submodule("encoder.layer")
    for layer in layers:
        heads = layer.attention.self
        sources = [heads.query, heads.key, heads.value]
        yield _Block(sources, layer.attention.output.dense, heads.attention_head_size)
        yield _Block([layer.intermediate.dense], layer.output.dense, 1)


def prunable_weights(encoder: PreTrainedModel) -> int:
    """The weights of the encoder's matrices, which its time follows."""
    return sum(block.sink.weight.shape[1] * block.weights_per_unit for block in _blocks(encoder))


def prune(
    encoder: PreTrainedModel,
    weights: float,
    batches: Iterable[BatchT],
    loss_of: Callable[[BatchT], Tensor],
) -> None:
    """Narrow a BERT encoder in place, until it has this many prunable weights."""
    blocks = list(_blocks(encoder))
    hooks = [block.sink.register_forward_hook(block.observe) for block in blocks]
    for batch in batches:
        torch.autograd.grad(loss_of(batch), encoder.get_parameter("embeddings.LayerNorm.bias"))
    for hook in hooks:
        hook.remove()
    steps = [block.narrowings() for block in blocks]
    upcoming = {at: step for at, more in enumerate(steps) if (step := next(more, None))}
    while upcoming and prunable_weights(encoder) > weights:
        at = min(upcoming, key=lambda at: upcoming[at][0])
        blocks[at].narrow(*upcoming.pop(at)[1:])
        if step := next(steps[at], None):
            upcoming[at] = step
