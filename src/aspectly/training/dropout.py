"""Dropout that is cheap on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.masking_utils import eager_mask

_ATTENTION = "byte_dropout"


class ByteDropout(nn.Dropout):
    """Spends a random byte per value. PyTorch's own takes a tenth of a CPU training step."""

    def forward(self, input: Tensor) -> Tensor:  # noqa: A002 (the base class's name)
        """Zero a share `p` of the values while training."""
        if not (self.training and self.p):
            return input
        words = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device)
        noise = words.random_(-(2**63), None).view(torch.uint8)[: input.numel()].view(input.shape)
        dropped = round(256 * self.p)
        return input * (noise >= dropped).to(input.dtype).mul_(256 / (256 - dropped))


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **_: Any
) -> tuple[Tensor, None]:
    """With dropout on a CPU, PyTorch's fused attention falls back to fp32 and its own noise."""
    logits = (query * query.shape[-1] ** -0.5) @ key.mT
    weights = (logits if mask is None else logits + mask).softmax(-1).to(value.dtype)
    return (module.get_submodule("dropout")(weights) @ value).transpose(1, 2), None


AttentionInterface.register(_ATTENTION, _attention)
AttentionMaskInterface.register(_ATTENTION, eager_mask)


def use_byte_dropout(network: nn.Module) -> None:
    """Swap every dropout of a network, that inside its attention too."""
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Dropout):
            network.set_submodule(name, ByteDropout(module.p))
        elif isinstance(module, PreTrainedModel):
            module.set_attn_implementation(_ATTENTION)
