"""A faster exported form of a network around BERT or its kin, with the same outputs.

Attention is one fused step, and the last layer runs only on the tokens that the head reads.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from alinea.training.network import Network, Pretrained

_KIN = ("bert", "roberta", "xlm-roberta")


def streamlined(network: Network) -> nn.Module:
    encoder = network.encoder
    if isinstance(encoder, Pretrained) and encoder.model.config.model_type in _KIN:
        return _Bert(network)
    return network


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
