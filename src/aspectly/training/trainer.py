"""The training loop: seeded, resumable, on the best hardware at hand."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from aspectly.errors import InputError
from aspectly.progress import progress_bar
from aspectly.training.dropout import use_byte_dropout

BatchT = TypeVar("BatchT")
History = list[dict[str, float]]
_PATIENCE_EPOCHS = 2
# On little data, two epochs are too few steps to get across a plateau.
_PATIENCE_STEPS = 50
_CHECKPOINT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast to train."""

    epochs: int
    encoder_rate: float
    head_rate: float
    batch_tokens: int
    seed: int = 0
    warm_up: float = 0.05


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

    def autocast(self) -> torch.autocast:
        """The context in which a network runs at this precision."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)

    def __str__(self) -> str:
        return f"{self.device.type}, {'bf16' if self.bf16 else 'fp32'}"


@dataclass
class _State:
    """How far a run has got."""

    step: int = 0
    losses: list[float] = field(default_factory=list)
    history: History = field(default_factory=list)
    best_weights: dict[str, Tensor] | None = None

    @property
    def epochs_since_best(self) -> int:
        losses = [epoch["validation_loss"] for epoch in self.history if "validation_loss" in epoch]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def end_epoch(
        self, network: nn.Module, validate: Callable[[], dict[str, float]] | None
    ) -> None:
        self.history.append({"training_loss": sum(self.losses) / len(self.losses)})
        self.losses.clear()
        if validate:
            network.eval()
            self.history[-1] |= validate()
            network.train()
            if not self.epochs_since_best:
                self.best_weights = {
                    k: v.to("cpu", copy=True) for k, v in network.state_dict().items()
                }


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A file that holds a stopped run. `run` identifies the data and settings."""

    path: Path
    run: str

    @classmethod
    def of(cls, folder: Path, *data_and_settings: object) -> "Checkpoint":
        """The checkpoint of the run that these decide. Its folder is made now, to fail early."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
        run = hashlib.sha256(ascii(data_and_settings).encode()).hexdigest()
        return cls(folder / "checkpoint.pt", run)

    def save(self, state: _State, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        """Replace the file in one move, so that a stop never leaves half of it."""
        weights = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
        partial = self.path.with_suffix(".partial")
        torch.save({**weights, "run": self.run, "state": vars(state)}, partial)
        partial.replace(self.path)

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> _State:
        """Load the stopped run, if there is one."""
        if not self.path.exists():
            return _State()
        saved = torch.load(self.path, map_location="cpu", weights_only=True)
        if saved["run"] != self.run:
            raise InputError(
                f"{self.path} holds a stopped run with other data or settings. "
                "Repeat that command to resume it, or delete the file to start afresh."
            )
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        return _State(**saved["state"])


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
    epochs: Sequence[Sequence[BatchT]],
    loss_of: Callable[[BatchT, torch.device], Tensor],
    schedule: Schedule,
    checkpoint: Checkpoint | None,
    validate: Callable[[], dict[str, float]] | None = None,
) -> History:
    """Take one step per batch, from where the checkpoint stopped. Leaves the network on the CPU.

    With `validate`, which gives a `validation_loss`, it stops when that no longer falls,
    and goes back to the best one.
    """
    hardware = Hardware.best()
    # Tiny gradients would otherwise take a CPU's slow path.
    torch.set_flush_denormal(True)
    if hardware.device.type == "cpu":
        use_byte_dropout(network)
    network.to(hardware.device).train()
    optimiser = _optimiser(network, schedule)
    state = checkpoint.restore(network, optimiser) if checkpoint else _State()
    batches, epoch_ends = [b for epoch in epochs for b in epoch], set(accumulate(map(len, epochs)))
    total, saved_at = len(batches), time.monotonic()
    patience = max(_PATIENCE_EPOCHS, _PATIENCE_STEPS * len(epochs) / total)
    warm_up = max(1.0, schedule.warm_up * total)
    action = f"Resuming at step {state.step}" if state.step else "Training"
    with progress_bar(f"{action} ({hardware})", total, state.step) as report:
        while (step := state.step) < total and state.epochs_since_best < patience:
            # A seed per step gives a resumed run the dropout of an unbroken one.
            torch.manual_seed(schedule.seed * total + step)
            for group in optimiser.param_groups:
                group["lr"] = group["peak_rate"] * min((step + 1) / warm_up, 1 - step / total)
            with hardware.autocast():
                loss = loss_of(batches[step], hardware.device)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            state.step += 1
            state.losses.append(loss.item())
            if state.step in epoch_ends:
                state.end_epoch(network, validate)
            report(state.step)
            is_due = state.step == total or time.monotonic() - saved_at > _CHECKPOINT_SECONDS
            if checkpoint and is_due:
                checkpoint.save(state, network, optimiser)
                saved_at = time.monotonic()
    torch.set_flush_denormal(False)
    network.cpu().eval()
    if state.best_weights:
        network.load_state_dict(state.best_weights)
    return state.history
