"""A pretrained encoder as experiments use it: on padded batches, with its lower layers frozen."""

from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from tokenizers import NormalizedString, Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerBase

from alinea.errors import InputError, ModelError
from alinea.experiments.measures import Floats
from alinea.experiments.plan import System
from alinea.experiments.sets import Part, Passage
from alinea.models.folder import read_info
from alinea.models.locate import locate
from alinea.training import vocabulary
from alinea.training.bert import is_kin, output_at
from alinea.training.device import best_device, mixed_precision, send
from alinea.training.network import Pretrained
from alinea.training.recipe import Recipe
from alinea.training.trainee import Trainee, around, from_folder, load_encoder
from alinea.windows import Ints, Tokens, tokenize

_MARGINS_A_WINDOW = 8
# A processor pays for padding, so it gets few rows of like length at once.
_ROWS_A_CALL = {"cpu": 8, "cuda": 64}


class Backbone:
    def __init__(self, system: System, trainee: Trainee | None = None) -> None:
        """Without a trainee, the system's model is loaded, or its encoder under a new head."""
        self.system, self.device = system, best_device()
        self.trainee = trainee or (_reopen if system.start else _load)(system)
        self.network = self.trainee.network.to(self.device)
        encoder = self.network.encoder
        self.layers, self.has_segments = [], False
        if isinstance(encoder, Pretrained):
            self.layers = list(encoder.layers())
            kinds = getattr(encoder.model.config, "type_vocab_size", 0)
            self.has_segments = system.segments and kinds > 1

    def read(
        self, rows: Sequence[Ints], places: Sequence[Ints], lower: Sequence[Tensor] | None
    ) -> Tensor:
        """The last layer's output at each row's `places`, row after row."""
        wanted = [send(read, self.device) for read in places]
        if lower and self.system.frozen == len(self.layers) - 1 and is_kin(self.network.encoder):
            inputs = [send(states, self.device).float() for states in lower]
            return output_at(self.layers[-1], inputs, wanted)
        states = self.states(rows, lower)
        return torch.cat([row[read] for row, read in zip(states, wanted, strict=True)])

    def states(self, rows: Sequence[Ints], lower: Sequence[Tensor] | None = None) -> list[Tensor]:
        """The last layer's output. Given each row's `lower` output, frozen layers do not run."""

        def run(call: list[int]) -> Tensor:
            return self._padded([rows[i] for i in call], lower and [lower[i] for i in call])

        return self._by_length(rows, run)

    def lower_output(self, rows: Sequence[Ints]) -> list[Tensor]:
        """What the frozen layers make of each row."""
        seen: list[Tensor] = []

        def note(states: Tensor) -> Tensor:
            seen[:] = [states]
            return states

        def run(call: list[int]) -> Tensor:
            self._padded([rows[index] for index in call], None)
            return seen[0]

        with evaluating(self.network), _answering(self.layers[self.system.frozen :], note):
            return self._by_length(rows, run)

    def sentence_vectors(self, part: Part) -> Iterator[Floats]:
        """For each passage, the mean state of each sentence, read alone."""
        settings = self.trainee.settings
        for passage in part.passages:
            whole = sentences(tokens_of(passage, self.trainee))
            cut = (sentence[: settings.capacity] for sentence in whole)
            rows = [np.r_[settings.opener_id, ids, settings.separator_id] for ids in cut]
            with evaluating(self.network):
                means = [states.double().mean(0) for states in self.states(rows)]
            yield torch.stack(means).cpu().numpy()

    def _by_length(self, rows: Sequence[Ints], run: Callable[[list[int]], Tensor]) -> list[Tensor]:
        padded = by_length(rows, _ROWS_A_CALL[self.device.type], run)
        return [states[: len(row)] for states, row in zip(padded, rows, strict=True)]

    def _padded(self, rows: Sequence[Ints], lower: Sequence[Tensor] | None) -> Tensor:
        separator_id, lengths = self.trainee.settings.separator_id, np.array([*map(len, rows)])
        columns = np.arange(lengths.max())
        mask = columns < lengths[:, None]
        ids = np.full(mask.shape, separator_id)
        ids[mask] = np.concatenate(rows)
        inputs = {} if mask.all() else {"attention_mask": send(mask, self.device)}
        if self.has_segments:
            second = columns > (ids == separator_id).argmax(1)[:, None]
            inputs["token_type_ids"] = send(second.astype(np.int64), self.device)
        known = send(pad_sequence(list(lower), True), self.device).float() if lower else None
        with _answering(self.layers[: self.system.frozen] if lower else [], lambda _: known):
            states: Tensor = self.network.encoder(send(ids, self.device), **inputs)
        return states


def _reopen(system: System) -> Trainee:
    folder = locate(system.start)
    windows = read_info(folder).windows
    recipe = Recipe("", frozen_layers=system.frozen, window=windows.size, margin=windows.margin)
    trainee = from_folder(recipe, folder)
    if system.frozen and not isinstance(trainee.network.encoder, Pretrained):
        raise InputError(f"{system.start} is a student, whose layers cannot be frozen")
    return trainee


def _load(system: System) -> Trainee:
    model, original, special_ids = load_encoder(system.encoder, system.length)
    recipe = Recipe(
        "",
        layers=system.layers,
        frozen_layers=system.frozen,
        window=system.length,
        margin=system.length // _MARGINS_A_WINDOW,
        schedule=system.schedule,
    )
    return around(model, _tokenizer(original), recipe, special_ids)


def by_length(rows: Sequence[Sized], size: int, run: Callable[[list[int]], Tensor]) -> list[Tensor]:
    """Gives `run` the indices of so many rows of like length, and each row its own result."""
    order, found = sorted(range(len(rows)), key=lambda i: len(rows[i])), dict[int, Tensor]()
    for call in (order[start : start + size] for start in range(0, len(order), size)):
        found.update(zip(call, run(call), strict=True))
    return [found[index] for index in range(len(rows))]


def tokens_of(passage: Passage, trainee: Trainee) -> Tokens:
    special_ids = trainee.settings.separator_id, trainee.settings.marker_id
    return tokenize(trainee.tokenizer, passage.text, passage.gaps, passage.gaps, *special_ids)


def sentences(tokens: Tokens) -> list[Ints]:
    edges = [1, *tokens.positions.tolist(), len(tokens.ids) - 1]
    return [tokens.ids[start:end] for start, end in pairwise(edges)]


@contextmanager
def evaluating(module: nn.Module) -> Iterator[None]:
    was_training = module.training
    module.eval()
    with torch.no_grad(), mixed_precision(best_device()):
        yield
    module.train(was_training)


@contextmanager
def _answering(layers: Sequence[nn.Module], answer: Callable[[Tensor], Any]) -> Iterator[None]:
    """Skips layers and leaves the model its own embeddings, masks and positions."""
    for layer in layers:
        layer.forward = lambda states, *_, **__: answer(states)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


class _WordCutter:
    """Puts spaces between words, as MeCab does for Tohoku's BERT."""

    def __init__(self, cut: Callable[[str], list[str]]) -> None:
        self.cut = cut

    def normalize(self, text: NormalizedString) -> None:
        text.replace(Regex(r"\A[\s\S]+"), " ".join(self.cut(text.normalized)))


def _tokenizer(original: PreTrainedTokenizerBase) -> Tokenizer:
    if hasattr(original, "backend_tokenizer"):
        return vocabulary.prepare(original.backend_tokenizer)
    if not hasattr(original, "word_tokenizer"):
        raise ModelError(f"{original.name_or_path} has no tokenizer.json")
    tokenizer = Tokenizer(models.WordPiece(original.get_vocab(), unk_token=original.unk_token))
    cutter = _WordCutter(original.word_tokenizer.tokenize)
    tokenizer.normalizer = normalizers.Normalizer.custom(cutter)
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer
