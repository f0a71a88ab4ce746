"""A pretrained encoder as experiments use it: on padded batches, with its lower layers frozen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from tokenizers import NormalizedString, Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn
from transformers import PreTrainedTokenizerBase

from alinea.errors import ModelError
from alinea.experiments.measures import Floats
from alinea.experiments.plan import System
from alinea.experiments.sets import Part, Passage
from alinea.training import vocabulary
from alinea.training.device import best_device, mixed_precision, send
from alinea.training.network import Pretrained
from alinea.training.recipe import Recipe
from alinea.training.trainee import Trainee, around, load_encoder
from alinea.windows import Ints, Tokens, tokenize

_MARGINS_A_WINDOW = 8
# A processor pays for padding and for each new shape, so it gets few rows of like length at once.
_ROWS_A_CALL = {"cpu": 8, "cuda": 64}
_MULTIPLE = 8


class Backbone:
    def __init__(self, system: System) -> None:
        self.system, self.device = system, best_device()
        model, original, special_ids = load_encoder(system.encoder, system.length)
        margin = system.length // _MARGINS_A_WINDOW
        recipe = Recipe(
            "",
            frozen_layers=system.frozen,
            window=system.length,
            margin=margin,
            schedule=system.schedule,
        )
        self.trainee = around(model, _tokenizer(original), recipe, special_ids)
        self.network = self.trainee.network.to(self.device)
        assert isinstance(self.network.encoder, Pretrained)
        self.layers = list(self.network.encoder.layers())
        self.has_segments = system.segments and getattr(model.config, "type_vocab_size", 0) > 1

    def calls(self, rows: Sequence[Ints], chosen: Iterable[int]) -> Iterator[list[int]]:
        """The chosen rows' indices, in groups to be given to `states`."""
        order, size = sorted(chosen, key=lambda i: len(rows[i])), _ROWS_A_CALL[self.device.type]
        return (order[start : start + size] for start in range(0, len(order), size))

    def states(self, rows: Sequence[Ints], lower: Sequence[Tensor] | None = None) -> Tensor:
        """The last layer's output. Given each row's `lower` output, frozen layers do not run."""
        settings, lengths = self.trainee.settings, np.array([len(row) for row in rows])
        width = min(-(-lengths.max() // _MULTIPLE) * _MULTIPLE, settings.size)
        mask = np.arange(width) < lengths[:, None]
        ids = np.full(mask.shape, settings.separator_id)
        ids[mask] = np.concatenate(rows)
        inputs = {"attention_mask": send(mask, self.device)}
        if self.has_segments:
            second = np.arange(width) > (ids == settings.separator_id).argmax(1)[:, None]
            inputs["token_type_ids"] = send(second.astype(np.int64), self.device)
        known = None
        if lower is not None:
            known = torch.zeros(*mask.shape, lower[0].shape[1], device=self.device)
            filled, rest = send(np.flatnonzero(mask), self.device), torch.cat(list(lower))
            known.flatten(0, 1)[filled] = send(rest, self.device).float()
        with _answering(self.layers[: self.system.frozen] if lower else [], lambda _: known):
            states: Tensor = self.network.encoder(send(ids, self.device), **inputs)
        return states

    def lower_output(self, rows: Sequence[Ints]) -> Tensor:
        """What the frozen layers make of every token, row after row."""
        edges = np.cumsum([0, *map(len, rows)])
        width = self.network.head.hidden.in_features // 2
        output = torch.empty(edges[-1], width, dtype=torch.bfloat16)
        seen: list[Tensor] = []

        def note(states: Tensor) -> Tensor:
            seen[:] = [states]
            return states

        with evaluating(self.network), _answering(self.layers[self.system.frozen :], note):
            for call in self.calls(rows, range(len(rows))):
                self.states([rows[index] for index in call])
                for index, states in zip(call, seen[0].to(output.dtype).cpu(), strict=True):
                    output[edges[index] : edges[index + 1]] = states[: len(rows[index])]
        return output

    def sentence_vectors(self, part: Part) -> Iterator[Floats]:
        """For each passage, the mean state of each sentence, read alone."""
        settings = self.trainee.settings
        for passage in part.passages:
            whole = sentences(tokens_of(passage, self.trainee))
            cut = (sentence[: settings.capacity] for sentence in whole)
            rows = [np.r_[settings.opener_id, ids, settings.separator_id] for ids in cut]
            means = {}
            with evaluating(self.network):
                for call in self.calls(rows, range(len(rows))):
                    for i, states in zip(call, self.states([rows[i] for i in call]), strict=True):
                        means[i] = states[: len(rows[i])].double().mean(0).cpu().numpy()
            yield np.stack([means[index] for index in range(len(rows))])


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
