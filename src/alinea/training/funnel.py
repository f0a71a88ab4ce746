"""The small encoder of the bundled models, shaped for a processor.

Full attention costs a narrow encoder as much as its weights do. So the lower and upper layers
attend within short blocks, shifted on every other layer, and the layers between them see the whole
window, pooled to a fraction of its length.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from alinea.training.recipe import Shape

_ROTARY_BASE = 1000.0


class Layer(nn.Module):
    def __init__(self, shape: Shape, block: int | None, shifted: bool = False) -> None:
        super().__init__()
        self.heads, self.block = shape.heads, block
        self.shift = block // 2 if block and shifted else 0
        self.attention_norm = nn.LayerNorm(shape.width)
        self.qkv = nn.Linear(shape.width, 3 * shape.width, bias=False)
        self.mix = nn.Linear(shape.width, shape.width, bias=False)
        self.feed_norm = nn.LayerNorm(shape.width)
        self.up = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.down = nn.Linear(shape.feed_forward, shape.width, bias=False)
        # Each layer starts as the identity, which keeps a high learning rate stable.
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.down.weight)

    def forward(self, states: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        states = states + self.mix(self._attend(self.attention_norm(states), cos, sin))
        fed: Tensor = states + self.down(functional.relu(self.up(self.feed_norm(states))))
        return fed

    def _attend(self, states: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        rows, length, width = states.shape
        if self.shift:
            states = functional.pad(states, (0, 0, self.shift, self.shift))
        qkv = self.qkv(states).reshape(-1, self.block or length, 3, self.heads, width // self.heads)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(
            _rotate(query, cos, sin), _rotate(key, cos, sin), value
        )
        attended = attended.transpose(1, 2).reshape(rows, -1, width)
        return attended[:, self.shift : -self.shift] if self.shift else attended


class Funnel(nn.Module):
    def __init__(self, shape: Shape, vocabulary: int) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(vocabulary, shape.embedding)
        self.widen = nn.Linear(shape.embedding, shape.width, bias=False)
        self.lower = nn.ModuleList(
            Layer(shape, shape.block, i % 2 == 1) for i in range(shape.lower)
        )
        self.pooled = nn.ModuleList(Layer(shape, None) for _ in range(shape.pooled))
        self.upper = nn.ModuleList(
            Layer(shape, shape.block, i % 2 == 1) for i in range(shape.upper)
        )
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, ids: Tensor) -> Tensor:
        shape = self.shape
        states = self.widen(self.embedding(ids)).float()
        in_block = self._angles(shape.block, ids.device)
        for layer in self.lower:
            states = layer(states, *in_block)
        if self.pooled:
            groups = states.reshape(ids.shape[0], -1, shape.pool, shape.width)
            pooled = means = groups.mean(2)
            in_window = self._angles(pooled.shape[1], ids.device)
            for layer in self.pooled:
                pooled = layer(pooled, *in_window)
            states = (groups + (pooled - means)[:, :, None]).flatten(1, 2)
        for layer in self.upper:
            states = layer(states, *in_block)
        normed: Tensor = self.norm(states)
        return normed

    def _angles(self, length: int, device: torch.device) -> tuple[Tensor, Tensor]:
        half = self.shape.width // self.shape.heads // 2
        speeds = _ROTARY_BASE ** (-torch.arange(half, device=device) / half)
        angles = torch.arange(length, device=device)[:, None] * speeds
        return angles.cos(), angles.sin()


def _rotate(states: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = states.chunk(2, -1)
    turned = torch.cat([first * cos - second * sin, second * cos + first * sin], -1)
    return turned.to(states.dtype)
