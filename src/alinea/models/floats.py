"""A model's graph with float weights, for a GPU, which lacks the processor's 8-bit kernels."""

from pathlib import Path

from alinea.extras import needing
from alinea.models.folder import GRAPH, WEIGHTS
from alinea.models.weights import Form, Layout, read_weights

with needing("cuda", "the device cuda"):
    import onnx
    from onnx import helper, numpy_helper


def float_graph(folder: Path, layout: Layout) -> bytes:
    """`folder` holds the graph and its whole weights."""
    model = onnx.load(folder / GRAPH)
    linear = [slot for slot in layout.slots if slot.form in (Form.COLUMNS, Form.BLOCKS)]
    matrices = read_weights(folder / WEIGHTS, linear)
    for node in model.graph.node:
        if matrices.keys() & node.input[1:2]:
            node.CopyFrom(helper.make_node("MatMul", node.input[:2], node.output))
    others = [t for t in model.graph.initializer if t.name.removesuffix(".scales") not in matrices]
    model.graph.ClearField("initializer")
    model.graph.initializer.extend(others)
    model.graph.initializer.extend(numpy_helper.from_array(w.T, n) for n, w in matrices.items())
    graph: bytes = model.SerializeToString()
    return graph
