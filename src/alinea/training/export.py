"""From a torch network to a quantised ONNX graph."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic

from alinea.models.folder import GRAPH
from alinea.training.network import Network
from alinea.windows import WindowSettings


def export(network: Network, settings: WindowSettings, folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        unquantised = Path(scratch, "float.onnx")
        trace(network, settings, unquantised)
        quantise(unquantised, folder / GRAPH)


def trace(network: Network, settings: WindowSettings, graph: Path) -> None:
    example = torch.full((1, settings.size), settings.separator_id), torch.tensor([1, 2])
    with warnings.catch_warnings(action="ignore"), torch.compiler.set_stance("force_eager"):
        torch.onnx.export(
            network.cpu().eval(),
            example,
            graph,
            input_names=["ids", "positions"],
            output_names=["log_odds"],
            dynamic_axes={"ids": {1: "tokens"}, "positions": {0: "gaps"}, "log_odds": {0: "gaps"}},
            opset_version=18,
            dynamo=False,
        )


def quantise(unquantised: Path, graph: Path) -> None:
    logging.disable(logging.WARNING)  # The quantiser gives advice through the root logger.
    try:
        quantize_dynamic(
            unquantised,
            graph,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            # Without VNNI, sums of products of 8-bit weights overflow. With 7 bits they cannot.
            reduce_range=True,
        )
    finally:
        logging.disable(logging.NOTSET)
