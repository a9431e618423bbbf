"""ONNX Runtime, set up in one place."""

from pathlib import Path

import onnxruntime

from aspectly.errors import ModelError

_CUDA = "CUDAExecutionProvider"
_NO_CUDA = (
    "The device cuda needs an NVIDIA GPU and ONNX Runtime's GPU build. Run: "
    'pip uninstall onnxruntime && pip install "onnxruntime-gpu[cuda,cudnn]"'
)


def open_session(graph: Path, device: str) -> onnxruntime.InferenceSession:
    """A session for many threads to share, each running its own pass on one core."""
    if device == "cuda":
        if _CUDA not in onnxruntime.get_available_providers():
            raise ModelError(_NO_CUDA)
        onnxruntime.preload_dlls()
    # For a program that imported ONNX Runtime before aspectly: no event then describes our models.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # The last level only rearranges convolutions, and takes a quarter of the loading time.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    session = onnxruntime.InferenceSession(
        str(graph),
        options,
        providers=[_CUDA] * (device == "cuda") + ["CPUExecutionProvider"],
        # On a CPU this fused operator is slower than its two parts, by a tenth of the whole pass.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    # Without a driver, ONNX Runtime falls back to the CPU and only logs it.
    if device == "cuda" and _CUDA not in session.get_providers():
        raise ModelError(_NO_CUDA)
    return session
