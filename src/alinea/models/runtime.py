"""A model folder, running on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from alinea.errors import AlineaError, ModelError, OptionError
from alinea.models.folder import GRAPH, TOKENIZER, read_info
from alinea.models.locate import runnable
from alinea.models.weights import read_layout
from alinea.windows import Ints

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def check_device(device: str) -> None:
    if device not in PROVIDERS:
        raise OptionError(f"device must be {' or '.join(PROVIDERS)}, not {device!r}")
    if PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise ModelError(f"the device {device} needs onnxruntime-gpu in place of onnxruntime")


class Model:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.folder, self.info = folder, read_info(folder)
        options = onnxruntime.SessionOptions()
        # Dynamic quantisation takes its scale from all that one call is given. So each window has
        # a call and a thread to itself, and scores do not depend on batches or on threads.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                _graph(folder, device), options, [PROVIDERS[device]], enable_fallback=False
            )
        except (AlineaError, OSError):
            raise
        except Exception as error:  # Both libraries raise nothing narrower.
            problem = "is damaged or incomplete" if device == "cpu" else f"cannot run on {device}"
            cause = str(error).splitlines()[0]
            raise ModelError(f"{folder}: the model {problem}: {cause}") from error
        # Without CUDA's libraries, ONNX Runtime goes on with the processor.
        if PROVIDERS[device] not in self._session.get_providers():
            raise ModelError(f"the device {device} did not start; it needs a GPU, CUDA and cuDNN")

    def score(self, ids: Ints, positions: Ints) -> NDArray[np.float32]:
        """The log-odds of a break before each position of one framed window."""
        inputs = {"ids": ids, "positions": positions}
        log_odds: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return log_odds


def _graph(folder: Path, device: str) -> Path | bytes:
    if device == "cpu":
        return runnable(folder) / GRAPH
    from alinea.models.floats import float_graph

    return float_graph(runnable(folder), read_layout(folder))
