"""AAC-HABSA. The equation numbers are the paper's."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from aspectly.models.questions import Mark

CLASSES = 5
_LSTM_UNITS = 128
# sigmoid(4) is 0.98: a gate that starts half open would wipe out the pretrained embeddings.
_OPEN_GATE = 4.0


@dataclass(frozen=True, slots=True)
class Architecture:
    """The steps of the paper's ablation, then two additions.

    Attributes:
        bilstm: A BiLSTM after the encoder.
        attention: Aspect-guided attention, in place of the first token or the mean.
        aacl: The gate that mixes the aspect into every token before the encoder.
        marks: Tell the network where the aspect stands, so that two mentions of a word can differ.
        mention_head: Say whether the text has anything on the aspect.
    """

    bilstm: bool = True
    attention: bool = True
    aacl: bool = True
    marks: bool = True
    mention_head: bool = False


class Logits(NamedTuple):
    """See `Answer`; each has a batch axis first."""

    classes: Tensor
    mentioned: Tensor
    attention: Tensor
    token_classes: Tensor


def _softmax_over(logits: Tensor, allowed: Tensor | None) -> Tensor:
    return (logits if allowed is None else logits.masked_fill(~allowed, -1e4)).softmax(-1)


class AspectGate(nn.Module):
    """AACL, equations 8 to 10."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.token = nn.Linear(size, size)
        self.aspect = nn.Linear(size, size, bias=False)
        nn.init.constant_(self.token.bias, _OPEN_GATE)

    def forward(self, tokens: Tensor, aspect: Tensor) -> Tensor:
        """Mix the aspect vector into each token."""
        gate = torch.sigmoid(self.token(tokens) + self.aspect(aspect))
        return gate * tokens + (1 - gate) * aspect


class AspectAttention(nn.Module):
    """Equation 18, with the vector that the paper leaves out, which makes each `u` a scalar."""

    def __init__(self, states: int, aspect: int) -> None:
        super().__init__()
        self.state = nn.Linear(states, 2 * _LSTM_UNITS)
        self.aspect = nn.Linear(aspect, 2 * _LSTM_UNITS, bias=False)
        self.reduce = nn.Linear(2 * _LSTM_UNITS, 1, bias=False)

    def forward(self, states: Tensor, aspect: Tensor) -> Tensor:
        """A logit per token."""
        logits: Tensor = self.reduce(torch.tanh(self.state(states) + self.aspect(aspect)))
        return logits[..., 0]


class HabsaNetwork(nn.Module):
    """Aspect vector, gate, encoder, BiLSTM, attention, five classes."""

    def __init__(self, encoder: PreTrainedModel, architecture: Architecture) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        states = 2 * _LSTM_UNITS if architecture.bilstm else size
        self.encoder = encoder
        reads_aspect = architecture.attention or architecture.aacl
        self.aspect_pooling = nn.Linear(size, 1, bias=False) if reads_aspect else None
        self.gate = AspectGate(size) if architecture.aacl else None
        self.marks = nn.Embedding(len(Mark), 2 * size) if architecture.marks else None
        self.lstm: nn.Module | None = None
        if architecture.bilstm:
            self.lstm = nn.LSTM(size, _LSTM_UNITS, batch_first=True, bidirectional=True)
        self.attention = AspectAttention(states, size) if architecture.attention else None
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(states, CLASSES + architecture.mention_head)
        if self.marks is not None:
            with torch.no_grad():
                # Faint before the encoder, which it must not upset, and plain to see after it.
                self.marks.weight[:, :size] *= 0.1
                self.marks.weight[:, size:] *= 0.3
                self.marks.weight[[Mark.TEXT, Mark.SPECIAL]] = 0

    @property
    def _embeddings(self) -> nn.Module:
        return self.encoder.get_submodule("embeddings")

    def _aspect_vector(self, aspect: Tensor, mask: Tensor | None) -> Tensor | None:
        """Equations 5 to 7."""
        if self.aspect_pooling is None:
            return None
        embedded: Tensor = self._embeddings(aspect)
        return _softmax_over(self.aspect_pooling(embedded)[..., 0], mask)[:, None] @ embedded

    def _encode(
        self, ids: Tensor, mask: Tensor | None, marks: Tensor, aspect: Tensor | None
    ) -> Tensor:
        before, after = (0, 0) if self.marks is None else self.marks(marks).chunk(2, -1)

        def condition(_module: nn.Module, _inputs: object, tokens: Tensor) -> Tensor:
            return tokens + before if self.gate is None else self.gate(tokens + before, aspect)

        # A hook reaches between embeddings and layers in the same way in every kind of encoder.
        with self._embeddings.register_forward_hook(condition):
            states: Tensor = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        if self.marks is None:
            return states
        # Every token also sees what the encoder made of the mention.
        mention = (marks == Mark.MENTION.value).to(states.dtype)[:, None]
        return states + after + (mention / mention.sum(-1, keepdim=True).clamp(min=1)) @ states

    def _sequence(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Equations 14 to 17. Neither direction reads padding before the text."""
        if self.lstm is None:
            return states
        if mask is None:
            return cast(Tensor, self.lstm(states)[0])
        # Packing would leave oneDNN's kernel. So a padded row runs again, with its padding first.
        padding, length = (~mask).sum(1), states.shape[1]
        (rows,) = padding.nonzero(as_tuple=True)
        places, shifts = torch.arange(length, device=mask.device), padding[rows, None]
        rolled = states[rows[:, None], (places - shifts) % length]
        output = self.lstm(torch.cat([states, rolled]))[0]
        forward, backward = output[: len(states)].chunk(2, -1)
        again = output[len(states) :, :, _LSTM_UNITS:]
        again = again.take_along_dim((places + shifts)[..., None] % length, 1)
        return torch.cat([forward, backward.index_copy(0, rows, again)], -1) * mask[..., None]

    def forward(
        self,
        ids: Tensor,
        marks: Tensor,
        aspect: Tensor,
        mask: Tensor | None = None,
        aspect_mask: Tensor | None = None,
    ) -> Logits:
        """Classify a batch. The masks are false on padding."""
        vector = self._aspect_vector(aspect, aspect_mask)
        states = self._sequence(self._encode(ids, mask, marks, vector), mask)
        in_text = marks <= Mark.MENTION.value
        if self.attention is not None:
            weights = _softmax_over(self.attention(states, vector).float(), in_text)
        elif self.lstm is not None:
            weights = in_text / in_text.sum(1, keepdim=True).clamp(min=1)
        else:
            weights = (torch.ones_like(ids).cumsum(1) == 1).float()
        logits = self.output(self.dropout((weights[:, None].to(states.dtype) @ states)[:, 0]))
        return Logits(
            classes=logits[:, :CLASSES].float(),
            mentioned=logits[:, -1:].float(),
            attention=weights,
            token_classes=self.output(states)[..., :CLASSES],
        )
