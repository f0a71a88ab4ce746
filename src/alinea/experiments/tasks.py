"""The systems that the training loop fits to a set: sentence windows, and the long window."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from alinea.experiments.backbone import Backbone, evaluating, sentences, tokens_of
from alinea.experiments.measures import Floats
from alinea.experiments.plan import System
from alinea.experiments.sets import Part, digest_of
from alinea.training.device import send
from alinea.training.losses import summed_loss
from alinea.training.objective import Objective, Scheduled
from alinea.training.reading import read_stream
from alinea.training.run import keep_tensors
from alinea.training.stream import BREAK, COLUMNS, NO_LABEL, Stream
from alinea.training.trainee import Trainee
from alinea.windows import Ints, Layout


class Task(Scheduled, ABC):
    examples: int
    """Windows in an epoch."""
    tokens: int
    """Tokens that an epoch reads."""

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


@dataclass(frozen=True)
class _Windows:
    """One for each gap of a part."""

    rows: list[Ints]
    places: Ints
    """The tokens that the head reads: the pooled one, then the auxiliary separators."""
    labels: Ints
    lower: tuple[Tensor, ...] | None


class SentenceWindows(Task):
    def __init__(self, system: System, train: Part, cache: Path) -> None:
        super().__init__(system, train)
        self.backbone, self.cache = Backbone(system), cache
        self.network, self.layout = self.backbone.network, Layout.parse(system.layout)
        self._built: dict[str, _Windows] = {}
        self.train_windows = self.windows(train)
        self.examples, self.tokens = len(train.labels), sum(map(len, self.train_windows.rows))

    def forward(self, step: int, progress: float) -> Tensor:
        order, log_odds = self._read(self.train_windows, self.batch(step))
        labels = send(self.train_windows.labels[order], log_odds.device)
        main, *auxiliary = map(self.mean_loss, log_odds.T, labels.T)
        return main + self.system.auxiliary[0] * sum(auxiliary)

    def predict(self, part: Part) -> Floats:
        windows = self.windows(part)
        with evaluating(self):
            order, log_odds = self._read(windows, list(range(len(windows.rows))))
        return log_odds[:, 0].double().sigmoid().cpu().numpy()[np.argsort(order)]

    def windows(self, part: Part) -> _Windows:
        if part.digest not in self._built:
            self._built[part.digest] = self._build(part)
        return self._built[part.digest]

    def _build(self, part: Part) -> _Windows:
        reach, (read, distances) = self.layout.reach, np.array(self.layout.readings).T
        rows, places, labels = [], [], []
        for passage in part.passages:
            # At a passage's edge, the missing sentences are empty and their gaps have no label.
            nothing = [np.empty(0, np.int64)] * (reach - 1)
            pieces = nothing + sentences(tokens_of(passage, self.backbone.trainee)) + nothing
            truth = np.pad(np.array(passage.labels, np.int64), reach, constant_values=NO_LABEL)
            for gap in range(len(passage.labels)):
                around = pieces[gap : gap + 2 * reach]
                ids, starts = self.layout.fill(around, self.backbone.trainee.settings)
                rows.append(ids)
                places.append(starts[read])
                labels.append(truth[gap + reach + distances])
        lower = self._lower(rows, part) if self.system.frozen else None
        return _Windows(rows, np.stack(places), np.stack(labels), lower)

    def _lower(self, rows: list[Ints], part: Part) -> tuple[Tensor, ...]:
        """The frozen layers run once, for all the runs that read the same tokens."""
        s = self.system
        name = digest_of(
            (s.encoder, s.frozen, self.layout.parts, s.segments, s.length, part.digest)
        )
        path = self.cache / f"{name}.safetensors"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            keep_tensors({"states": self.backbone.lower_output(rows)}, path)
        return torch.split(safetensors.torch.load_file(path)["states"], [len(row) for row in rows])

    def _read(self, windows: _Windows, chosen: list[int]) -> tuple[list[int], Tensor]:
        """The chosen windows in a new order, and their log-odds."""
        order, log_odds = [], []
        for call in self.backbone.calls(windows.rows, chosen):
            lower = [windows.lower[index] for index in call] if windows.lower else None
            states = self.backbone.states([windows.rows[index] for index in call], lower)
            log_odds.append(self.network.head.at(states, send(windows.places[call], states.device)))
            order += call
        return order, torch.cat(log_odds)


class LongWindow(Task):
    """The shipped models' own objective, with labels at the set's gaps."""

    def __init__(self, system: System, train: Part, trainee: Trainee) -> None:
        super().__init__(system, train)
        self.trainee = trainee
        stream, _ = self._stream(train)
        self.objective = Objective(
            trainee.network, stream, trainee.settings, self.schedule, trainee.mask_id
        )
        self.examples = ceil(len(stream.rows) / trainee.settings.capacity)
        self.tokens = self.examples * trainee.settings.size

    def forward(self, step: int, progress: float) -> Tensor:
        return self.objective.forward(step, progress)

    def predict(self, part: Part) -> Floats:
        trainee, (stream, positions) = self.trainee, self._stream(part)
        with evaluating(self):
            read = read_stream(trainee.network, stream, trainee.settings, self.schedule.batch)
            log_odds = torch.cat([found[:, 0] for _, found, _ in read])
        return log_odds.double().sigmoid().cpu().numpy()[positions]

    def _stream(self, part: Part) -> tuple[Stream, Ints]:
        """The part's tokens, and the position of each gap among them."""
        tokens = [tokens_of(passage, self.trainee) for passage in part.passages]
        starts = np.cumsum([0, *(len(ids) for ids, _ in tokens)])
        positions = np.concatenate([t.positions + s for t, s in zip(tokens, starts, strict=False)])
        rows = np.full((starts[-1], COLUMNS), NO_LABEL, np.int32)
        rows[:, 0] = np.concatenate([ids for ids, _ in tokens])
        rows[positions, BREAK] = part.labels
        return Stream(rows, starts[[0, -1]], np.ones(1)), positions
