import onnxruntime
import pytest
import torch
from torch import nn

from aspectly.training.int8 import export_int8, load_dequantised, measure_ranges

WIDTH, OUTLIER = 64, 40


def feed_forward():
    """One linear layer, under the name that it has in an encoder."""
    network = nn.Linear(WIDTH, 16)
    for name in ("output", "0", "layer", "encoder"):
        outer = nn.Sequential()
        outer.add_module(name, network)
        network = outer
    return network


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A layer whose first channel is far larger than the rest, and matters no more."""
    torch.manual_seed(0)
    network, passages = feed_forward(), torch.randn(200, 8, WIDTH)
    passages[..., 0] *= OUTLIER
    with torch.no_grad():
        next(network.parameters())[:, 0] /= OUTLIER
    path = tmp_path_factory.mktemp("int8") / "model.onnx"
    ranges = measure_ranges(network, ((one[None],) for one in passages))
    export_int8(network, {"states": passages[:2]}, ["output"], path, ranges)
    return network, passages, path


def relative_error(found, expected):
    return float((found - expected).norm() / expected.norm())


@torch.no_grad()
def test_an_outlier_channel_costs_the_others_no_precision(exported):
    network, passages, path = exported
    (found,) = onnxruntime.InferenceSession(path).run(None, {"states": passages.numpy()})
    assert relative_error(torch.tensor(found), network(passages)) < 0.03


@torch.no_grad()
def test_weights_that_grew_for_an_outlier_are_read_back_at_their_own_size(exported):
    network, passages, path = exported
    load_dequantised(again := feed_forward(), path)
    assert relative_error(again(passages), network(passages)) < 0.02
