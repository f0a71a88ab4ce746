"""The systems that the training loop fits to a set: sentence windows, and the long window."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from alinea.experiments.backbone import Backbone, evaluating, sentences, tokens_of
from alinea.experiments.frozen import remembered
from alinea.experiments.measures import Floats
from alinea.experiments.plan import System
from alinea.experiments.sets import Part, digest_of
from alinea.training.device import send
from alinea.training.losses import summed_loss
from alinea.training.objective import Scheduled
from alinea.training.stream import NO_LABEL
from alinea.windows import Ints, Layout, frame, plan

_WINDOWS_A_PREDICTION = 128


class Task(Scheduled, ABC):
    examples: int
    """Windows in an epoch."""

    def __init__(self, system: System, train: Part) -> None:
        super().__init__()
        self.system, self.schedule = system, system.schedule
        self.break_share = float(train.labels.mean())

    @abstractmethod
    def predict(self, part: Part) -> Floats:
        """The probability of a break at each gap."""

    @property
    def steps_an_epoch(self) -> int:
        return ceil(self.examples / self.schedule.batch)

    def affordable(self, lengths: Sequence[int]) -> list[int]:
        """Of examples with so many tokens each, as many as the system's `tokens` pay for."""
        share = min((self.system.tokens or sum(lengths)) / sum(lengths), 1)
        count = ceil(share * len(lengths))
        return [index * len(lengths) // count for index in range(count)]

    def batch(self, step: int) -> list[int]:
        """Each epoch goes through the examples once, in an order of its own."""
        epoch, place = divmod(step, self.steps_an_epoch)
        order = np.random.default_rng([self.schedule.seed, epoch]).permutation(self.examples)
        chosen: list[int] = order[place * self.schedule.batch :][: self.schedule.batch].tolist()
        return chosen

    def mean_loss(self, log_odds: Tensor, labels: Tensor) -> Tensor:
        counted, targets = labels != NO_LABEL, labels.clamp(min=0).float()
        total = summed_loss(self.schedule.loss, log_odds, targets, counted, self.break_share)
        return total / counted.sum().clamp(min=1)


class Window(NamedTuple):
    ids: Ints
    places: Ints
    """The tokens that the head reads."""
    labels: Ints
    lower: Tensor | None = None
    """The frozen layers' output."""


class WindowTask(Task):
    """An encoder and the product's head, on windows that are the same in every epoch."""

    def __init__(self, backbone: Backbone, train: Part, cache: Path) -> None:
        super().__init__(backbone.system, train)
        self.backbone, self.network, self.cache = backbone, backbone.network, cache
        windows = list(self.cut(train))
        kept = self.affordable([len(window.ids) for window in windows])
        self.train_windows = self._with_lower([windows[index] for index in kept])
        self.examples = len(kept)
        self._scored: dict[str, list[Window]] = {}

    @abstractmethod
    def cut(self, part: Part) -> Iterator[Window]:
        """Windows that between them score each gap once, in order."""

    @abstractmethod
    def log_odds(self, windows: Sequence[Window]) -> Tensor:
        """For each gap that the windows score."""

    def forward(self, step: int, progress: float) -> Tensor:
        return self.loss([self.train_windows[index] for index in self.batch(step)])

    def loss(self, windows: Sequence[Window]) -> Tensor:
        labels = send(np.concatenate([w.labels for w in windows]), self.backbone.device)
        return self.mean_loss(self.log_odds(windows), labels)

    def predict(self, part: Part) -> Floats:
        if part.digest not in self._scored:
            self._scored[part.digest] = self._with_lower(list(self.cut(part)))
        windows, size = self._scored[part.digest], _WINDOWS_A_PREDICTION
        with evaluating(self):
            found = [self.log_odds(windows[i : i + size]) for i in range(0, len(windows), size)]
        return torch.cat(found).double().sigmoid().cpu().numpy()

    def read(self, windows: Sequence[Window], most: int | None = None) -> Tensor:
        """The states at the windows' places, or at the first so many of each."""
        lower = [window.lower for window in windows if window.lower is not None]
        places = [window.places[:most] for window in windows]
        return self.backbone.read([window.ids for window in windows], places, lower)

    def _with_lower(self, windows: list[Window]) -> list[Window]:
        if not (s := self.system).frozen:
            return windows
        origin = s.start_digest or s.encoder, s.frozen, s.segments
        path = self.cache / f"{digest_of(origin)}.sqlite"
        lower = remembered(path, [window.ids for window in windows], self.backbone.lower_output)
        return [w._replace(lower=states) for w, states in zip(windows, lower, strict=True)]


class SentenceWindows(WindowTask):
    """A window for each gap. It is read at the pooled token, then at the auxiliary separators."""

    def cut(self, part: Part) -> Iterator[Window]:
        layout, trainee = Layout.parse(self.system.layout), self.backbone.trainee
        reach, (read, distances) = layout.reach, np.array(layout.readings).T
        for passage in part.passages:
            # At a passage's edge, the missing sentences are empty and their gaps have no label.
            nothing = [np.empty(0, np.int64)] * (reach - 1)
            pieces = nothing + sentences(tokens_of(passage, trainee)) + nothing
            truth = np.pad(np.array(passage.labels, np.int64), reach, constant_values=NO_LABEL)
            for gap in range(len(passage.labels)):
                ids, starts = layout.fill(pieces[gap : gap + 2 * reach], trainee.settings)
                yield Window(ids, starts[read], truth[gap + reach + distances])

    def log_odds(self, windows: Sequence[Window], most: int | None = 1) -> Tensor:
        pooled = self.read(windows, most)  # A single token stands on both sides of its gap.
        log_odds: Tensor = self.network.head(pooled, pooled)[:, 0].float()
        return log_odds

    def loss(self, windows: Sequence[Window]) -> Tensor:
        (rate,) = self.system.auxiliary
        most = None if rate else 1
        labels = send(np.stack([w.labels[:most] for w in windows]), self.backbone.device)
        log_odds = self.log_odds(windows, most).view(labels.shape)
        main, *auxiliary = map(self.mean_loss, log_odds.T, labels.T)
        return main + rate * sum(auxiliary)


class LongWindow(WindowTask):
    """The shipped models' windows, read on either side of each of the set's gaps."""

    def cut(self, part: Part) -> Iterator[Window]:
        trainee = self.backbone.trainee
        tokens = [tokens_of(passage, trainee) for passage in part.passages]
        starts = np.cumsum([0, *(len(ids) for ids, _ in tokens)])
        positions = np.concatenate([t.positions + s for t, s in zip(tokens, starts, strict=False)])
        ids = np.concatenate([ids for ids, _ in tokens])
        for window in plan(len(ids), trainee.settings):
            gaps = slice(*positions.searchsorted([window.first, window.last]))
            if len(before := positions[gaps] - window.start):
                (framed,) = frame(ids[None, window.start : window.end], trainee.settings)
                places = np.stack([before, before + 1], 1).ravel()
                yield Window(framed, places, part.labels[gaps].astype(np.int64))

    def log_odds(self, windows: Sequence[Window]) -> Tensor:
        before, after = self.read(windows).unflatten(0, (-1, 2)).unbind(1)
        log_odds: Tensor = self.network.head(before, after)[:, 0].float()
        return log_odds
