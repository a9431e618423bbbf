"""Export a network as int8 ONNX, and read its weights back for more training.

Layers are swapped for stand-ins that emit ONNX Runtime's fused operators. Each weight keeps its
PyTorch name in the graph, so one file serves both to predict and to go on training.
"""

import copy
import logging
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from onnxscript import ir, optimizer
from onnxscript.ir.passes.common import ClearMetadataAndDocStringPass, RemoveUnusedNodesPass
from torch import Tensor, nn
from transformers.models.bert.modeling_bert import BertSelfAttention
from transformers.models.roberta.modeling_roberta import RobertaSelfAttention

# Without VNNI, products of 8-bit weights overflow a 16-bit sum. Seven bits never do.
_MATRIX_LIMIT = 63
_EMBEDDING_LIMIT = 127
_OPSET = 23
# Smaller layers cost little time or space, and the ones that give logits are among them.
_FEWEST_WEIGHTS = 50_000
_ENCODER_LAYER = "encoder.layer."
# A range that held every passage's extremes would be too coarse for the usual ones.
_PASSAGES_IN_RANGE = 0.99
# An outlier is a channel that reaches this many times as far as nine in ten do.
_OUTLYING, _USUAL_CHANNELS = 1.5, 0.9
_LEAST_GAIN = 2


class Range(NamedTuple):
    """How a layer's input is quantised: multiplied by `shrink`, if any, then cut to two limits.

    A few outlier channels would leave the others only a few steps. As in SmoothQuant (Xiao et al.
    2023), they are shrunk, and their weights grow to match.
    """

    least: float
    greatest: float
    shrink: Tensor | None


Ranges = Mapping[str, Range]


class _Int8Layer(nn.Module):
    weight: Tensor
    scale: Tensor

    def __init__(self, weight: Tensor, limit: int, axis: int) -> None:
        super().__init__()
        scale = weight.detach().abs().amax(axis, keepdim=True).clamp(min=1e-8) / limit
        self.register_buffer(
            "weight", (weight.detach() / scale).round().to(torch.int8).contiguous()
        )
        self.register_buffer("scale", scale[0] if axis == 0 else scale)


class _Int8Linear(_Int8Layer):
    shrink: Tensor | None

    def __init__(self, linear: nn.Linear, limits: Range | None) -> None:
        shrink = limits.shrink if limits else None
        weight = linear.weight if shrink is None else linear.weight / shrink
        super().__init__(weight.T, _MATRIX_LIMIT, axis=0)
        self.register_buffer("shrink", shrink)
        self.bias = linear.bias
        self.out_features, self.limits = len(linear.weight), limits

    def forward(self, values: Tensor) -> Tensor:
        values = values if self.shrink is None else values * self.shrink
        return _int8_product(values, self.weight, self.scale, self.bias, self.limits)


class _Int8Embedding(_Int8Layer):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__(embedding.weight, _EMBEDDING_LIMIT, axis=1)

    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding
        return rows(ids, self.weight).float() * rows(ids, self.scale)


class _UnpaddedAttention(nn.Module):
    def __init__(self, attention: BertSelfAttention | RobertaSelfAttention) -> None:
        super().__init__()
        self.query, self.key, self.value = attention.query, attention.key, attention.value
        self.heads = len(attention.query.weight) // attention.attention_head_size

    def forward(self, states: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
        parts = self.query, self.key, self.value
        # ONNX Runtime joins these as it loads. The states are then quantised once, not thrice.
        weight, scale, bias = (
            torch.cat([getattr(part, name) for part in parts], -1)
            for name in ("weight", "scale", "bias")
        )
        inputs = _int8_product(states, weight, scale, bias, getattr(self.query, "limits", None))
        heads = {"q_num_heads": self.heads, "kv_num_heads": self.heads}
        query, key, value = inputs.chunk(3, -1)
        return _operator("Attention", [query, key, value], query.shape, heads), None


class _BiLSTM(nn.Module):
    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.units = lstm.hidden_size

        def both_ways(name: str) -> Tensor:
            weights = torch.stack([getattr(lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
            # PyTorch's gates are input, forget, cell, output; ONNX has output second.
            return torch.unflatten(weights.detach(), 1, (4, -1))[:, [0, 3, 1, 2]].flatten(1, 2)

        self.input = nn.Parameter(both_ways("weight_ih"))
        self.recurrent = nn.Parameter(both_ways("weight_hh"))
        self.bias = nn.Parameter(torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], 1))

    def forward(self, states: Tensor) -> tuple[Tensor, None]:
        output = _operator(
            "LSTM",
            [states.transpose(0, 1), self.input, self.recurrent, self.bias],
            [states.shape[1], 2, 1, self.units],
            {"direction": "bidirectional", "hidden_size": self.units},
        )
        return output.reshape(1, -1, 2 * self.units), None


def _operator(
    name: str,
    inputs: Sequence[Tensor | None],
    shape: Sequence[int],
    attributes: dict[str, Any] | None = None,
    dtype: torch.dtype = torch.float32,
) -> Tensor:
    version = 1 if "::" in name else _OPSET
    return torch.onnx.ops.symbolic(
        name, inputs, attributes, dtype=dtype, shape=shape, version=version
    )


def _int8_product(
    values: Tensor, weight: Tensor, scale: Tensor, bias: Tensor, limits: Range | None
) -> Tensor:
    shape = [*values.shape[:-1], len(scale)]
    if limits is None:
        inputs = [values, weight, scale, None, bias]
        return _operator("com.microsoft::DynamicQuantizeMatMul", inputs, shape)
    size = (limits.greatest - limits.least) / 255
    step, zero = torch.tensor(size), torch.tensor(round(-limits.least / size), dtype=torch.uint8)
    steps = _operator("QuantizeLinear", [values, step, zero], values.shape, dtype=torch.uint8)
    inputs = [steps, weight, step, scale, zero, None, bias]
    return _operator("com.microsoft::MatMulIntegerToFloat", inputs, shape)


def _with_stand_ins(network: nn.Module, ranges: Ranges) -> nn.Module:
    network = copy.deepcopy(network).eval()
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.LSTM):
            network.set_submodule(name, _BiLSTM(module))
        elif isinstance(module, BertSelfAttention | RobertaSelfAttention):
            network.set_submodule(name, _UnpaddedAttention(module))
        elif isinstance(module, nn.Linear) and (
            module.weight.numel() >= _FEWEST_WEIGHTS or _ENCODER_LAYER in name
        ):
            network.set_submodule(name, _Int8Linear(module, ranges.get(name)))
        elif isinstance(module, nn.Embedding) and module.weight.numel() >= _FEWEST_WEIGHTS:
            network.set_submodule(name, _Int8Embedding(module))
    return network.eval()


def _range(extremes: Tensor, may_shrink: bool) -> Range:
    """`extremes` has, for each passage, how far each channel reaches below zero and above."""
    reach = extremes.amax(1).quantile(_PASSAGES_IN_RANGE, 0)
    # Whole numbers, so that most weights that were int8 before stay exact.
    times = (reach / reach.quantile(_USUAL_CHANNELS) / _OUTLYING).ceil().clamp(min=1)
    shrink = 1 / times if may_shrink and times.max() > _LEAST_GAIN else None
    shrunk = extremes if shrink is None else extremes * shrink
    below, above = shrunk.amax(2).quantile(_PASSAGES_IN_RANGE, 0).clamp(min=1e-6).tolist()
    return Range(-below, above, shrink)


def measure_ranges(network: nn.Module, passes: Iterable[Sequence[Tensor]]) -> Ranges:
    """The usual range of each linear layer's input. Each of `passes` is one passage's inputs."""
    network = copy.deepcopy(network).eval()
    seen: defaultdict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        values = inputs[0].flatten(0, -2)
        seen[name].append(torch.stack([-values.amin(0), values.amax(0)]))

    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(partial(note, name))
    with torch.no_grad():
        for inputs in passes:
            network(*inputs)
    # Shrinking costs a step of its own, and only the feed-forward layers gain enough from it.
    return {
        name: _range(torch.stack(own), _ENCODER_LAYER in name and "attention" not in name)
        for name, own in seen.items()
    }


def export_int8(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: Sequence[str],
    path: Path,
    ranges: Ranges | None = None,
) -> None:
    """Write the graph for unpadded sentences.

    An input's first two axes may have any size, unless that is 1 in the example. Without `ranges`,
    each input of a layer is quantised by its own, so a sentence's scores depend on its batch.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _with_stand_ins(network, ranges or {}),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=[
                {
                    axis: torch.export.Dim.DYNAMIC
                    for axis, size in enumerate(x.shape[:2])
                    if size > 1
                }
                for x in inputs.values()
            ],
            opset_version=_OPSET,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    weights = set(program.model.graph.initializers.values())

    def should_fold(node: ir.Node) -> bool | None:
        # A folded weight would lose its name. ONNX Runtime folds the rest as it loads.
        return False if weights.intersection(node.inputs) else None

    optimizer.fold_constants(program.model, should_fold=should_fold, onnx_shape_inference=True)
    RemoveUnusedNodesPass()(program.model)
    # The metadata holds stack traces, with paths of the machine that trained.
    ClearMetadataAndDocStringPass()(program.model)
    program.save(path, external_data=False)


def load_dequantised(network: nn.Module, path: Path) -> None:
    """Set a network's weights from the graph that `export_int8` made of it."""
    stored = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(path).graph.initializer
    }
    state = {}
    for name in network.state_dict():
        layer, weight = name.rpartition(".")[0], stored[name]
        if weight.dtype == torch.int8:
            weight = weight * stored[f"{layer}.scale"]
            if isinstance(network.get_submodule(layer), nn.Linear):
                weight = weight.T * stored.get(f"{layer}.shrink", 1)
        state[name] = weight
        if _ENCODER_LAYER in name:
            # A pruned layer is narrower than the encoder's settings say.
            network.get_parameter(name).data = torch.empty(weight.shape)
    network.load_state_dict(state)
