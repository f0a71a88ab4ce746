"""A model folder, running on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from alinea.errors import ModelError
from alinea.models.folder import GRAPH, TOKENIZER, read_info
from alinea.models.locate import runnable
from alinea.windows import Ints


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder, self.info = folder, read_info(folder)
        options = onnxruntime.SessionOptions()
        # Dynamic quantisation takes its scale from all that one call is given. So each window has
        # a call and a thread to itself, and scores do not depend on batches or on threads.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            graph = runnable(folder) / GRAPH
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except (ModelError, OSError):
            raise
        except Exception as error:  # Both libraries raise nothing narrower.
            cause = str(error).splitlines()[0]
            raise ModelError(f"{folder}: the model is damaged or incomplete: {cause}") from error

    def score(self, ids: Ints, positions: Ints) -> NDArray[np.float32]:
        """The log-odds of a break before each position of one framed window."""
        inputs = {"ids": ids, "positions": positions}
        log_odds: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return log_odds
