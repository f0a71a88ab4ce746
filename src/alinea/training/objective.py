"""What training minimises: the writer's labels, or a teacher's outputs beside them."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from alinea.training.bert import is_kin, states_where
from alinea.training.device import device_of, send
from alinea.training.losses import summed_loss
from alinea.training.network import LowRank, Network
from alinea.training.recipe import Loss, Schedule, Student
from alinea.training.stream import BREAK, CERTAIN, NO_LABEL, TARGET, Stream
from alinea.training.teaching import HINT_SCALE, Lessons
from alinea.windows import WindowSettings, frame

_SENTENCE_WEIGHT = 0.3
_TOKENS_A_GAP = 20  # A fixed divisor: a batch rich in word gaps must not drown its sentence gaps.
_LAST_HINT_SHARE = 0.1


@dataclass(frozen=True)
class Teaching:
    lessons: Lessons
    student: Student


class Scheduled(nn.Module):
    """What the loop trains. Called with a step and the progress, it gives that step's loss."""

    schedule: Schedule


class Objective(Scheduled):
    def __init__(
        self,
        network: Network,
        stream: Stream,
        settings: WindowSettings,
        schedule: Schedule,
        mask_id: int,
        teaching: Teaching | None = None,
    ) -> None:
        super().__init__()
        self.network, self.stream, self.settings = network, stream, settings
        self.schedule, self.mask_id, self.teaching = schedule, mask_id, teaching
        self.is_low_rank = any(isinstance(module, LowRank) for module in network.modules())
        labels = stream.rows[:, BREAK]
        self.break_share = float(np.sum(labels == 1) / max(np.sum(labels != NO_LABEL), 1))
        if teaching:
            widths = teaching.student.shape.width, teaching.lessons.hints.shape[1]
            self.to_hints = nn.Linear(*widths, device=device_of(network))

    def forward(self, step: int, progress: float) -> Tensor:
        """The loss on the batch that belongs to `step`, whatever steps came before it."""
        random = np.random.default_rng([self.schedule.seed, step])
        indices = self.stream.sample(self.schedule.batch, self.settings.capacity, random)
        rows, device = self.stream.rows[indices], device_of(self.network)
        rates = random.uniform(0, 2 * self.schedule.masking, (len(rows), 1))
        hidden = (random.random(indices.shape) < rates) & (rows[..., 0] != self.settings.marker_id)
        ids = np.where(hidden, self.mask_id, rows[..., 0])

        # A gap at the very edge is never scored from this window, so it is not learnt from it.
        edge = self.settings.margin // 4
        inner = slice(edge, self.settings.capacity - edge)
        framed = slice(inner.start + 1, inner.stop + 1)
        labels, tutored = (
            send(rows[:, inner, BREAK:TARGET], device),
            send(rows[:, inner, TARGET], device),
        )
        counted = labels != NO_LABEL
        states = self._states(send(frame(ids, self.settings), device), framed, counted)
        log_odds = self.network.head.everywhere(states)[:, framed]
        targets, hint_loss = labels.float().clamp(min=0), log_odds.new_zeros(())
        targets[..., 0] = targets[..., 0].where(tutored == NO_LABEL, tutored / CERTAIN)
        if self.teaching:
            lessons, student = self.teaching.lessons, self.teaching.student
            where = send(indices[:, inner], device)
            targets = lessons.log_odds[where].float().sigmoid().lerp(targets, student.labels)
            guesses = self.to_hints(states)[:, framed].float()
            weight = student.hints * (1 - progress * (1 - _LAST_HINT_SHARE))
            hint_loss = weight * functional.mse_loss(guesses, lessons.hints[where] / HINT_SCALE)
        gaps = labels[..., 0].numel() / _TOKENS_A_GAP
        breaks, sentences = (
            summed_loss(loss, log_odds[..., i], targets[..., i], counted[..., i], self.break_share)
            for i, loss in enumerate((self.schedule.loss, Loss()))
        )
        total: Tensor = (breaks + _SENTENCE_WEIGHT * sentences) / gaps + hint_loss
        return total

    def _states(self, ids: Tensor, framed: slice, counted: Tensor) -> Tensor:
        encoder = self.network.encoder
        # A GPU is faster with fixed shapes, and the short cut would pass a low-rank delta by.
        if ids.is_cuda or not is_kin(encoder) or self.is_low_rank:
            states: Tensor = encoder(ids)
            return states
        labelled = ids.new_zeros(ids.shape, dtype=counted.dtype)
        labelled[:, framed] = counted.any(-1)
        return states_where(encoder, ids, labelled | labelled.roll(-1, 1))
