"""From a torch network to an ONNX graph that reads quantised weights from a file beside it."""

import copy
import warnings
from dataclasses import asdict, replace
from io import BytesIO
from pathlib import Path

import onnx
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from onnx import helper
from safetensors import safe_open

from alinea.errors import OptionError
from alinea.models.delta import BASE_FILE, sha256
from alinea.models.folder import DELTA, GRAPH, WEIGHTS
from alinea.models.weights import (
    BLOCK,
    ENCODER_PREFIX,
    Base,
    Form,
    Layout,
    Slot,
    parts,
    read_layout,
    write_layout,
    write_weights,
)
from alinea.training.bert import streamlined
from alinea.training.funnel import Funnel
from alinea.training.network import LowRank, Network, Pretrained
from alinea.training.recipe import Recipe
from alinea.windows import WindowSettings

_RUNTIME_OPS = "com.microsoft"


def export(network: Network, settings: WindowSettings, recipe: Recipe, folder: Path) -> None:
    how = "columns" if recipe.student else recipe.quantisation
    encoder = network.encoder
    if isinstance(encoder, Funnel):
        architecture = {"funnel": asdict(encoder.shape)}
    else:
        assert isinstance(encoder, Pretrained)
        architecture = {"transformers": encoder.model.config.to_diff_dict()}
    model = _trace(network, settings, _ScaledByToken if how == "tokens" else torch.nn.Linear)
    slots = _move_weights_out(
        model.graph, Form.BLOCKS if how == "blocks" else Form.COLUMNS, recipe.coarse_embeddings
    )
    _drop_nan_guards(model.graph)
    if all(opset.domain != _RUNTIME_OPS for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid(_RUNTIME_OPS, 1))
    (folder / GRAPH).write_bytes(model.SerializeToString())
    write_layout(folder, Layout(slots, architecture))
    refill(network, folder)


def refill(network: Network, folder: Path) -> None:
    """Write the network's weights for the graph that is in `folder`."""
    tensors = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    write_weights(folder / WEIGHTS, read_layout(folder).slots, tensors.get)


def keep_only_delta(network: Network, repository: str, folder: Path) -> None:
    """Swap an exported model's weights for what was trained, and a pointer to the rest."""
    base, layout = Path(hf_hub_download(repository, BASE_FILE)), read_layout(folder)
    trained = network.trained_weights()
    frozen = [s.name.removeprefix(ENCODER_PREFIX) for s in layout.slots if s.name not in trained]
    with safe_open(base, "numpy") as public:
        names = set(public.keys())
    prefix = next((name.removesuffix(frozen[0]) for name in names if name.endswith(frozen[0])), "")
    if not names.issuperset(prefix + name for name in frozen):
        raise OptionError(f"{repository} stores its weights under other names; leave out --delta")
    halves = {name: tensor.half().cpu().contiguous() for name, tensor in trained.items()}
    (folder / DELTA).write_bytes(safetensors.torch.save(halves))
    revision = base.parent.name  # The hub's cache names a snapshot for its commit.
    write_layout(folder, replace(layout, base=Base(repository, revision, sha256(base), prefix)))
    (folder / WEIGHTS).unlink()


class _ScaledByToken(torch.nn.Linear):
    """The runtime has one scale for all its input, and a few tokens' states are 1,000 times the
    others'. So each token is brought to the same size for the product."""

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        peaks = states.abs().amax(-1, keepdim=True) + 1e-6
        product = torch.nn.functional.linear(states / peaks, self.weight) * peaks
        return product if self.bias is None else product + self.bias


def _trace(
    network: Network, settings: WindowSettings, linear: type[torch.nn.Linear]
) -> onnx.ModelProto:
    plain = copy.deepcopy(network).cpu().eval()
    for name, module in list(plain.encoder.named_modules()):
        vars(module).pop("forward", None)  # A compiled layer still points at the original.
        if isinstance(module, LowRank | torch.nn.Linear):
            outputs, inputs = module.weight.shape
            plain.encoder.set_submodule(name, linear(inputs, outputs, module.bias is not None))
    example = torch.full((1, settings.size), settings.separator_id), torch.tensor([1, 2])
    traced = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            streamlined(plain).eval(),
            example,
            traced,  # type: ignore[arg-type]
            input_names=["ids", "positions"],
            output_names=["log_odds"],
            dynamic_axes={"ids": {1: "tokens"}, "positions": {0: "gaps"}, "log_odds": {0: "gaps"}},
            opset_version=18,
            dynamo=False,
            # These two keep each tensor whole, and under its own name.
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
        )
    model = onnx.load_from_string(traced.getvalue())
    del model.graph.input[len(example) :]
    return model


def _move_weights_out(graph: onnx.GraphProto, linear_form: Form, coarse: bool) -> list[Slot]:
    shapes = {tensor.name: tuple(tensor.dims) for tensor in graph.initializer}
    uses = [name for node in graph.node for name in node.input if name in shapes]
    matrices = {name for name, shape in shapes.items() if len(shape) == 2 and uses.count(name) == 1}
    turned = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose"}
    forms, nodes = dict.fromkeys(shapes, Form.FLOAT), []
    for node in graph.node:
        if node.op_type == "Gather" and (name := node.input[0]) in matrices:
            is_tokens = shapes[name] == max(shapes.values())
            forms[name] = Form.COARSE_ROWS if coarse and is_tokens else Form.ROWS
            nodes += _look_up(name, node.input[1], node.output[0])
        elif (
            node.op_type == "MatMul"
            and (name := turned.get(node.input[1], "")) in matrices
            and (linear_form is Form.COLUMNS or shapes[name][1] % BLOCK == 0)
        ):
            forms[name] = linear_form
            nodes.append(_multiply(name, shapes[name], linear_form, node.input[0], node.output[0]))
        else:
            nodes.append(node)
    unused = {output for output, name in turned.items() if forms.get(name) is linear_form}
    graph.ClearField("node")
    graph.node.extend(node for node in nodes if node.output[0] not in unused)

    graph.ClearField("initializer")
    slots, end = [], 0
    for name, form in forms.items():
        slots.append(Slot(name, form, shapes[name], end + -end % 64))
        for (offset, like), part in zip(parts(slots[-1]), (name, f"{name}.scales"), strict=False):
            kind = helper.np_dtype_to_tensor_dtype(like.dtype)
            tensor = graph.initializer.add(name=part, data_type=kind, dims=like.shape)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            for key, value in (("location", WEIGHTS), ("offset", offset), ("length", like.nbytes)):
                tensor.external_data.add(key=key, value=str(value))
            end = offset + like.nbytes
    return slots


def _look_up(table: str, ids: str, output: str) -> list[onnx.NodeProto]:
    integers, floats, scales = (f"{output}.{step}" for step in ("integers", "floats", "scales"))
    return [
        helper.make_node("Gather", [table, ids], [integers]),
        helper.make_node("Cast", [integers], [floats], to=onnx.TensorProto.FLOAT),
        helper.make_node("Gather", [f"{table}.scales", ids], [scales]),
        helper.make_node("Mul", [floats, scales], [output]),
    ]


def _multiply(
    matrix: str, shape: tuple[int, ...], form: Form, states: str, output: str
) -> onnx.NodeProto:
    inputs = [states, matrix, f"{matrix}.scales"]
    if form is Form.COLUMNS:
        return helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain=_RUNTIME_OPS)
    return helper.make_node(
        "MatMulNBits",
        inputs,
        [output],
        domain=_RUNTIME_OPS,
        N=shape[0],
        K=shape[1],
        bits=8,
        block_size=BLOCK,
        accuracy_level=4,  # The states, too, are taken to 8 bits.
    )


def _drop_nan_guards(graph: onnx.GraphProto) -> None:
    """Torch guards attention against rows that are all masked, which a window never has."""
    guards = {node.output[0] for node in graph.node if node.op_type == "IsNaN"}
    for node in list(graph.node):
        if node.op_type == "Where" and node.input[0] in guards:
            node.CopyFrom(helper.make_node("Identity", node.input[2:], node.output))
        elif node.op_type == "IsNaN":
            graph.node.remove(node)
