"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn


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


def use_byte_dropout(network: nn.Module) -> None:
    """Swap every dropout layer of a network."""
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Dropout):
            network.set_submodule(name, ByteDropout(module.p))
