"""The hierarchical BiLSTM of Koshorek et al. (2018), a baseline in Iikura et al."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor, nn
from torch.nn.utils import rnn

from alinea.errors import InputError
from alinea.experiments.backbone import Backbone, by_length, evaluating, sentences
from alinea.experiments.measures import Floats
from alinea.experiments.plan import System
from alinea.experiments.sets import Part
from alinea.experiments.tasks import Task
from alinea.training.device import best_device, device_of, send
from alinea.training.teaching import main_axes
from alinea.windows import Ints, tokenize

_VECTOR_WIDTH = 300
_SENTENCES_A_CALL = 64  # The backward pass over a pack costs its size times its longest row.
_COMMONEST_WORDS = 1_000_000
_UNKNOWN = "[unknown word]"

_Block = tuple[list[Ints], list[bool]]


class BiLstm(Task):
    def __init__(self, system: System, train: Part, data: Path) -> None:
        super().__init__(system, train)
        own = _word2vec(data / system.vectors) if system.vectors else _stand_in(system)
        self.tokenizer, vectors = own
        torch.manual_seed(self.schedule.seed)
        self.embedding = nn.Embedding.from_pretrained(vectors)
        self.words = nn.LSTM(vectors.shape[1], system.hidden, 2, bidirectional=True)
        self.sentences = nn.LSTM(2 * system.hidden, system.hidden, 2, bidirectional=True)
        self.output = nn.Linear(2 * system.hidden, 1)
        # Left to learn how rare breaks are, the LSTMs saturate and stall for many epochs.
        self.output.bias.data = torch.tensor([self.break_share]).logit(1e-3)
        self.to(best_device())
        blocks = self._blocks(train)
        kept = self.affordable([sum(map(len, rows)) for rows, _ in blocks])
        self.blocks, self.examples = [blocks[index] for index in kept], len(kept)

    def forward(self, step: int, progress: float) -> Tensor:
        blocks = [self.blocks[index] for index in self.batch(step)]
        labels = np.concatenate([labels for _, labels in blocks]).astype(np.int64)
        return self.mean_loss(self._log_odds(blocks), send(labels, device_of(self)))

    def predict(self, part: Part) -> Floats:
        blocks, size = self._blocks(part), self.schedule.batch
        with evaluating(self):
            found = [self._log_odds(blocks[i : i + size]) for i in range(0, len(blocks), size)]
        return torch.cat(found).double().sigmoid().cpu().numpy()

    def _blocks(self, part: Part) -> list[_Block]:
        blocks = []
        for block in (b for passage in part.passages for b in passage.blocks(self.system.context)):
            pieces = sentences(tokenize(self.tokenizer, block.text, block.gaps, block.gaps, 0))
            # An LSTM cannot read a sentence of no tokens.
            rows = [ids[: self.system.length] if len(ids) else np.zeros(1, int) for ids in pieces]
            blocks.append((rows, block.labels))
        return blocks

    def _log_odds(self, blocks: list[_Block]) -> Tensor:
        """For each sentence but a block's last: that it ends a paragraph."""
        device, sizes = device_of(self), [len(rows) for rows, _ in blocks]
        words = [self.embedding(send(row, device)) for rows, _ in blocks for row in rows]

        def pool(call: list[int]) -> Tensor:
            return _read(self.words, [words[index] for index in call], -torch.inf).amax(1)

        with torch.autocast(device.type, enabled=False):
            pooled = torch.stack(by_length(words, _SENTENCES_A_CALL, pool))
            log_odds = self.output(_read(self.sentences, list(torch.split(pooled, sizes)), 0.0))
        return torch.cat([row[: size - 1, 0] for row, size in zip(log_odds, sizes, strict=True)])


def _read(lstm: nn.LSTM, rows: list[Tensor], filler: float) -> Tensor:
    states, _ = lstm(rnn.pack_sequence(rows, enforce_sorted=False))
    return rnn.pad_packed_sequence(states, batch_first=True, padding_value=filler)[0]


def _word2vec(path: Path) -> tuple[Tokenizer, Tensor]:
    from gensim.models import KeyedVectors

    try:
        binary = ".bin" in path.suffixes
        words = KeyedVectors.load_word2vec_format(path, binary=binary, limit=_COMMONEST_WORDS)
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}: not word2vec vectors; a binary file ends in .bin") from error
    ids = {word: index for index, word in enumerate([_UNKNOWN, *words.index_to_key])}
    tokenizer = Tokenizer(models.WordLevel(ids, _UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer, torch.from_numpy(np.pad(words.vectors, ((1, 0), (0, 0))))


def _stand_in(system: System) -> tuple[Tokenizer, Tensor]:
    """The main directions of the encoder's own token embeddings."""
    trainee = Backbone(replace(system, layers=None, frozen=0)).trainee
    table = next(m for m in trainee.network.modules() if isinstance(m, nn.Embedding)).weight
    mean, axes = main_axes(table.detach(), _VECTOR_WIDTH)
    return trainee.tokenizer, (table.detach() - mean) @ axes
