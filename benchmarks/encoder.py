"""How near one thread of the encoder comes to the rate of a bare 8-bit matrix product.

python benchmarks/encoder.py [MODEL]      (needs the train extra)

Another model than `fast` also takes turns with it, which evens out the machine's drift.
"""

import json
import math
import sys
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from alinea.models.folder import GRAPH, read_info
from alinea.models.locate import locate, runnable

PRODUCT, DOMAIN = "DynamicQuantizeMatMul", "com.microsoft"
ROWS, INNER, COLUMNS = 1024, 768, 3072
TOKENS_A_GAP = 20


def session(graph, profile: Path | None = None):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if profile:
        options.enable_profiling, options.profile_file_prefix = True, str(profile)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def best_seconds(running, inputs, tries: int = 50) -> float:
    return min(timeit.repeat(lambda: running.run(None, inputs), number=1, repeat=tries))


def bare_rate() -> float:
    weights = np.ones((INNER, COLUMNS), np.int8), np.ones(COLUMNS, np.float32)
    graph = helper.make_graph(
        [helper.make_node(PRODUCT, ["x", "w", "s"], ["y"], domain=DOMAIN)],
        "product",
        *([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in "xy"),
        initializer=list(map(numpy_helper.from_array, weights, "ws")),
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(DOMAIN, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
    seconds = best_seconds(session(model), {"x": np.ones((ROWS, INNER), np.float32)})
    return 2 * ROWS * INNER * COLUMNS / seconds


def operations(graph: Path, inputs) -> int:
    """Of the 8-bit products in one call, from the shapes that the profiler records."""
    with TemporaryDirectory() as scratch:
        running = session(graph, Path(scratch, "profile"))
        running.run(None, inputs)
        events = json.loads(Path(running.end_profiling()).read_bytes())
    steps = [event["args"] for event in events if event["args"].get("op_name") == PRODUCT]
    return sum(
        2 * s["input_type_shape"][0]["float"][-1] * math.prod(s["output_type_shape"][0]["float"])
        for s in steps
    )


def share_of_fast(graph: Path, inputs) -> float:
    both = session(locate("fast") / GRAPH), session(graph)
    turns = [[best_seconds(running, inputs, 1) for running in both] for _ in range(150)]
    fast, other = np.median(turns, axis=0)
    return fast / other


def main() -> None:
    folder = locate(sys.argv[1] if sys.argv[1:] else "fast")
    graph, size = runnable(folder) / GRAPH, read_info(folder).windows.size
    inputs = {"ids": np.arange(size)[None] + 100, "positions": np.arange(2, size, TOKENS_A_GAP)}
    seconds, bare = best_seconds(session(graph), inputs), bare_rate()
    rate = operations(graph, inputs) / seconds
    print(f"a window: {1e3 * seconds:.1f} ms, {size / seconds:,.0f} tokens/s")
    print(f"{rate / 1e9:.0f} of {bare / 1e9:.0f} billion operations a second: {rate / bare:.0%}")
    if folder != locate("fast"):
        print(f"{share_of_fast(graph, inputs):.0%} of the tokens a second of fast")


if __name__ == "__main__":
    main()
