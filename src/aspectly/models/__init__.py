"""The neural models, run with ONNX Runtime, and their shipped weights."""
