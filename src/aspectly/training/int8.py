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
from typing import Any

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
# By a layer's name, the least and the greatest value that its input is quantised to.
Ranges = Mapping[str, tuple[float, float]]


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
    def __init__(self, linear: nn.Linear, limits: tuple[float, float] | None) -> None:
        super().__init__(linear.weight.T, _MATRIX_LIMIT, axis=0)
        self.bias = linear.bias
        self.out_features, self.limits = len(linear.weight), limits

    def forward(self, values: Tensor) -> Tensor:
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
    values: Tensor, weight: Tensor, scale: Tensor, bias: Tensor, limits: tuple[float, float] | None
) -> Tensor:
    shape = [*values.shape[:-1], len(scale)]
    if limits is None:
        inputs = [values, weight, scale, None, bias]
        return _operator("com.microsoft::DynamicQuantizeMatMul", inputs, shape)
    size = (limits[1] - limits[0]) / 255
    step, zero = torch.tensor(size), torch.tensor(round(-limits[0] / size), dtype=torch.uint8)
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


def measure_ranges(network: nn.Module, passes: Iterable[Sequence[Tensor]]) -> Ranges:
    """The usual range of each linear layer's input. Each of `passes` is one passage's inputs."""
    network = copy.deepcopy(network).eval()
    seen: defaultdict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[name].append(torch.stack([-inputs[0].min(), inputs[0].max()]))

    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(partial(note, name))
    with torch.no_grad():
        for inputs in passes:
            network(*inputs)
    usual = {x: torch.stack(seen[x]).quantile(_PASSAGES_IN_RANGE, 0).clamp(min=1e-6) for x in seen}
    return {name: (-float(below), float(above)) for name, (below, above) in usual.items()}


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
            weight = weight.T if isinstance(network.get_submodule(layer), nn.Linear) else weight
        state[name] = weight
        if _ENCODER_LAYER in name:
            # A pruned layer is narrower than the encoder's settings say.
            network.get_parameter(name).data = torch.empty(weight.shape)
    network.load_state_dict(state)
