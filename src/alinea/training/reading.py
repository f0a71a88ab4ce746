"""Runs a network in torch over a whole stream, in the windows that inference would use."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from alinea.training.device import device_of, mixed_precision, send
from alinea.training.network import Network
from alinea.training.stream import Stream
from alinea.windows import WindowSettings, frame, plan


def read_stream(
    network: Network, stream: Stream, settings: WindowSettings, batch: int
) -> Iterator[tuple[slice, Tensor, Tensor]]:
    """For each batch: the stretch of the stream that it scores, the log-odds there, and where
    that stretch lies among the batch's tokens, counted row by row."""
    device, windows = device_of(network), plan(len(stream.rows), settings)
    network.eval()
    for index in range(0, len(windows), batch):
        group = windows[index : index + batch]
        # A compiled layer takes one shape, so the last batch is filled up with repeats.
        filled = group + group[-1:] * (batch - len(group)) if device.type == "cuda" else group
        ids = frame(np.stack([stream.rows[w.start : w.end, 0] for w in filled]), settings)
        places = [
            np.arange(w.first, w.last) - w.start + 1 + row * ids.shape[1]
            for row, w in enumerate(group)
        ]
        scored = send(np.concatenate(places), device)
        with torch.no_grad(), mixed_precision(device):
            log_odds = network.head.everywhere(network.encoder(send(ids, device)))
        yield slice(group[0].first, group[-1].last), log_odds.flatten(0, 1)[scored], scored
