"""Opens a net for one core."""

from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, RuntimeException

from vision.pixels import Array

MODELS = Path(__file__).parent / "models"

# One pool of memory for all the nets, or each would keep the most that it has ever needed.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    # It starts as one block, of which only what is used takes memory. Blocks that are added later never merge.
    onnxruntime.OrtArenaCfg({"initial_chunk_size_bytes": 16 << 20}),
)


class Net:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The nets are too small to gain from threads, and the button needs a free core.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Inputs change shape from call to call, and a memory plan would be kept for each shape.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, pixels: Array) -> list[Array]:
        try:
            return list(self._session.run(None, {self._input: pixels}))
        except (Fail, RuntimeException) as error:
            if "alloc" in str(error):  # it has no class of its own for this
                raise MemoryError from error
            raise


def chances(logits: Array) -> Array:
    """Along the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Array = weights / weights.sum(-1, keepdims=True)
    return shares
