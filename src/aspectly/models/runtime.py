"""ONNX Runtime, set up in one place."""

from pathlib import Path

import onnxruntime


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    """A session for many threads to share, each passing one sentence at a time.

    Dynamic int8 takes its ranges from the whole input, so in a batch a sentence's scores would
    depend on its neighbours. One sentence per core is as fast, and needs no padding.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        str(graph),
        options,
        providers=["CPUExecutionProvider"],
        # On a CPU this fused operator is slower than its two parts, by a tenth of the whole pass.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
