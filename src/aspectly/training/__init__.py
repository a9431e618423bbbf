"""Training with PyTorch. Needs the `train` extra."""

from aspectly.errors import require_extra

require_extra("train", "torch", "transformers", "onnx", "onnxscript", "matplotlib")
