"""Faster forms of BERT and its kin, which run the last layer only on the tokens that are read."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from alinea.training.network import Network, Pretrained

_KIN = ("bert", "roberta", "xlm-roberta")


def is_kin(encoder: nn.Module) -> bool:
    return isinstance(encoder, Pretrained) and encoder.model.config.model_type in _KIN


def streamlined(network: Network) -> nn.Module:
    """The form to export: the same outputs, with attention as one fused step."""
    return _Bert(network) if is_kin(network.encoder) else network


def states_where(encoder: Any, ids: Tensor, wanted: Tensor) -> Tensor:
    """The encoder's output at the `wanted` tokens, and 0 at the others."""
    *lower, last = encoder.layers()
    states = encoder.model.embeddings(input_ids=ids)
    for layer in lower:
        states = layer(states)
    found = output_at(last, states.unbind(), [row.nonzero()[:, 0] for row in wanted])
    return found.new_zeros(states.shape).index_put((wanted,), found)


def output_at(layer: Any, rows: Sequence[Tensor], places: Sequence[Tensor]) -> Tensor:
    """A layer's output at each row's `places`, row after row, from its input for each row.

    The key and value weights are applied on the queries' side, so no weight ever meets a token
    that is not read. The keys' bias is the same for all of a query's scores, and drops out.
    """
    own = layer.attention.self
    heads, counts = own.num_attention_heads, [len(read) for read in places]
    states = torch.cat([row[read] for row, read in zip(rows, places, strict=True)])
    queries = own.query(states).unflatten(1, (heads, -1)) * own.attention_head_size**-0.5
    keys, values = (linear.weight.unflatten(0, (heads, -1)) for linear in (own.key, own.value))
    probes = torch.einsum("nhd,hdw->nhw", queries, keys).contiguous().split(counts)
    mixed = [(probe @ row.T).softmax(-1) @ row for probe, row in zip(probes, rows, strict=True)]
    attended = torch.einsum("nhw,hdw->nhd", torch.cat(mixed), values).flatten(1) + own.value.bias
    fed: Tensor = layer.feed_forward_chunk(layer.attention.output(attended, states)[None])[0]
    return fed


class _Bert(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder: Any = network.encoder
        self.head = network.head

    def forward(self, ids: Tensor, positions: Tensor) -> Tensor:
        *lower, last = self.encoder.layers()
        states = self.encoder.model.embeddings(input_ids=ids)
        for layer in lower:
            states = _layer(layer, states, states)
        read, order = torch.cat([positions - 1, positions]).unique(return_inverse=True)
        before, after = _layer(last, states[:, read], states)[0][order.reshape(2, -1)]
        log_odds: Tensor = self.head(before, after)
        return log_odds[:, 0]


def _layer(layer: Any, states: Tensor, context: Tensor) -> Tensor:
    own = layer.attention.self
    inputs = own.query(states), own.key(context), own.value(context)
    attended = _Attention.apply(*inputs, own.num_attention_heads)  # type: ignore[no-untyped-call]
    fed: Tensor = layer.feed_forward_chunk(layer.attention.output(attended, states))
    return fed


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        query, key, value = (
            x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (query, key, value)
        )
        return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        fused = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return fused.setType(query.type())
