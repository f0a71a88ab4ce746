"""An encoder, and the head that scores a gap from the tokens on either side of it."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

_HEAD_WIDTH = 256
_STARTING_LOG_ODDS = -2.0


class Head(nn.Module):
    """Two log-odds a gap: that a paragraph starts there, and that a sentence does."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * width, _HEAD_WIDTH)
        self.output = nn.Linear(_HEAD_WIDTH, 2)
        nn.init.constant_(self.output.bias, _STARTING_LOG_ODDS)

    def forward(self, before: Tensor, after: Tensor) -> Tensor:
        log_odds: Tensor = self.output(functional.gelu(self.hidden(torch.cat([before, after], -1))))
        return log_odds

    def everywhere(self, states: Tensor) -> Tensor:
        """Score the place before each token."""
        return self.forward(states.roll(1, 1), states).float()


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, width: int) -> None:
        super().__init__()
        self.encoder, self.head = encoder, Head(width)

    def forward(self, ids: Tensor, positions: Tensor) -> Tensor:
        """The exported form: one window in, and the log-odds of a break before each position."""
        states = self.encoder(ids)[0]
        log_odds: Tensor = self.head(states[positions - 1], states[positions])
        return log_odds[:, 0]

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}


class Pretrained(nn.Module):
    """A Hugging Face encoder. Long windows hold no padding, so they need no mask."""

    def __init__(
        self, model: PreTrainedModel, lora_rank: int | None, frozen_layers: int = 0
    ) -> None:
        super().__init__()
        self.model = model
        if getattr(model, "pooler", None) is not None:
            model.pooler = None  # type: ignore[assignment]
        upper = layers_of(model)[frozen_layers:]
        if lora_rank or frozen_layers:
            model.requires_grad_(False)
            upper.requires_grad_(not lora_rank)
        for name, module in list(upper.named_modules()):
            if lora_rank and isinstance(module, nn.Linear):
                upper.set_submodule(name, LowRank(module, lora_rank))

    def forward(self, ids: Tensor, **inputs: Tensor) -> Tensor:
        states: Tensor = self.model(input_ids=ids, **inputs).last_hidden_state
        return states

    def layers(self) -> nn.ModuleList:
        return layers_of(self.model)


def layers_of(model: nn.Module) -> nn.ModuleList:
    return max((m for m in model.modules() if isinstance(m, nn.ModuleList)), key=len)


class LowRank(nn.Module):
    """A frozen linear layer, plus a trained product of two thin matrices."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        bound = linear.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        change = functional.linear(functional.linear(states, self.down), self.up)
        return functional.linear(states, self.weight, self.bias) + change
