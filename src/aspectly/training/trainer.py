"""The training loop: seeded, resumable, on the best hardware at hand."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from aspectly.errors import InputError
from aspectly.progress import progress_bar
from aspectly.training.dropout import use_byte_dropout

BatchT = TypeVar("BatchT")
_WARM_UP_SHARE = 0.05
_CHECKPOINT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast to train."""

    epochs: int
    encoder_rate: float
    head_rate: float
    batch_tokens: int
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Hardware:
    """Where to train, and in which precision."""

    device: torch.device
    bf16: bool

    @classmethod
    def best(cls) -> "Hardware":
        """A GPU if there is one; bf16 only where it is native, since emulating it is slow."""
        if torch.cuda.is_available():
            return cls(torch.device("cuda"), torch.cuda.is_bf16_supported(False))
        features = torch.cpu.get_capabilities()
        return cls(torch.device("cpu"), any(map(features.get, ("avx512_bf16", "amx_bf16"))))

    def __str__(self) -> str:
        return f"{self.device.type}, {'bf16' if self.bf16 else 'fp32'}"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A file that holds a stopped run. `run` identifies the data and settings."""

    path: Path
    run: str

    def save(self, step: int, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        """Replace the file in one move, so that a stop never leaves half of it."""
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        torch.save({**state, "run": self.run, "step": step}, partial)
        partial.replace(self.path)

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> int:
        """Load the stopped run, if any, and return the number of steps that it took."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["run"] != self.run:
            raise InputError(
                f"{self.path} holds a stopped run with other data or settings. "
                "Repeat that command to resume it, or delete the file to start afresh."
            )
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        return int(state["step"])


def _optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            rate = schedule.encoder_rate if name.startswith("encoder.") else schedule.head_rate
            groups.setdefault((rate, 0.05 if parameter.dim() > 1 else 0.0), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak_rate": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ],
        betas=(0.9, 0.99),
        fused=True,
    )


def fit(
    network: nn.Module,
    batches: Sequence[BatchT],
    loss_of: Callable[[BatchT, torch.device], Tensor],
    schedule: Schedule,
    checkpoint: Checkpoint,
) -> None:
    """Take one step per batch, from where the checkpoint stopped. Leaves the network on the CPU."""
    hardware = Hardware.best()
    use_byte_dropout(network)
    network.to(hardware.device).train()
    optimiser = _optimiser(network, schedule)
    done, total = checkpoint.restore(network, optimiser), len(batches)
    warm_up = max(1.0, _WARM_UP_SHARE * total)
    saved_at = time.monotonic()
    action = f"Resuming at step {done}" if done else "Training"
    with progress_bar(f"{action} ({hardware})", total, done) as report:
        for step in range(done, total):
            # A seed per step gives a resumed run the dropout of an unbroken one.
            torch.manual_seed(schedule.seed * total + step)
            for group in optimiser.param_groups:
                group["lr"] = group["peak_rate"] * min((step + 1) / warm_up, 1 - step / total)
            with torch.autocast(hardware.device.type, torch.bfloat16, enabled=hardware.bf16):
                loss = loss_of(batches[step], hardware.device)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            report(step + 1)
            if step + 1 == total or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                checkpoint.save(step + 1, network, optimiser)
                saved_at = time.monotonic()
    network.cpu().eval()
