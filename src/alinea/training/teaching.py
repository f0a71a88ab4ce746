"""What a teacher hands to its student: computed once, for every token of the training stream."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from alinea.training.device import device_of, mixed_precision, send
from alinea.training.network import Network, Pretrained
from alinea.training.reading import read_stream
from alinea.training.stream import Stream
from alinea.windows import WindowSettings, frame

HINT_SCALE = 24.0
"""Hints have a variance of 1, and are kept as 8-bit integers at this scale."""

_HINT_WIDTH = 256
_HINT_DEPTH = 2 / 3  # The last layers keep little but the answer; this far up they still know why.
_FITTING_WINDOWS = 128


class Lessons(NamedTuple):
    log_odds: Tensor
    hints: Tensor
    """The main directions of the teacher's inner state. A label comes once a sentence, and a hint
    at every token, which is what lets a student start from nothing."""


@torch.no_grad()
def prepare_lessons(
    teacher: Network, stream: Stream, settings: WindowSettings, batch: int
) -> Lessons:
    encoder, device = teacher.encoder, device_of(teacher)
    assert isinstance(encoder, Pretrained)
    teacher.eval()
    settings = replace(settings, margin=settings.margin // 2)  # Context costs more than it adds.
    layers, seen = encoder.layers(), []

    def keep(_module: nn.Module, _inputs: object, output: Tensor | tuple[Tensor, ...]) -> None:
        seen.append(output[0] if isinstance(output, tuple) else output)

    def last_seen() -> Tensor:
        states = seen.pop().flatten(0, 1).float()
        return functional.layer_norm(states, states.shape[1:])

    with layers[int(len(layers) * _HINT_DEPTH)].register_forward_hook(keep):
        samples, random = [], np.random.default_rng(0)
        for _ in range(-(-_FITTING_WINDOWS // batch)):
            ids = stream.rows[stream.sample(batch, settings.capacity, random), 0]
            with mixed_precision(device):
                encoder(send(frame(ids, settings), device))
            samples.append(last_seen())
        mean, axes = main_axes(torch.cat(samples), _HINT_WIDTH)

        length = len(stream.rows)
        log_odds = torch.empty(length, 2, dtype=torch.float16, device=device)
        hints = torch.empty(length, axes.shape[1], dtype=torch.int8, device=device)
        with tqdm(desc="teacher", total=length, unit="token", unit_scale=True, disable=None) as bar:
            for stretch, scores, places in read_stream(teacher, stream, settings, batch):
                log_odds[stretch] = scores
                projected = (last_seen()[places] - mean) @ axes
                hints[stretch] = (projected * HINT_SCALE).round().clamp(-127, 127)
                bar.update(len(places))

    return Lessons(log_odds, hints)


def main_axes(points: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The mean, and a projection onto the principal axes that leaves a mean variance of 1.

    It goes half-way to whitening: a few axes would otherwise be all that a student learns.
    """
    mean, spread = points.mean(0), points.std(0) + 1e-6
    variances, axes = torch.linalg.eigh(torch.cov(((points - mean) / spread).T).cpu())
    variances, axes = variances.flip(0)[:count].clamp(min=1e-6), axes.flip(1)[:, :count]
    axes = axes / variances**0.25 / variances.sqrt().mean().sqrt()
    return mean, axes.to(points.device) / spread[:, None]
