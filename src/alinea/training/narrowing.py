"""Cuts the feed-forward blocks of BERT and its kin to the units that the data needs most.

For one cost, more layers that are narrow judge gaps better than fewer that are whole.
"""

from typing import Any

import torch
from torch import Tensor, nn

from alinea.errors import InputError
from alinea.training.bert import is_kin

_WINDOWS_A_CALL = 8
_RIDGE = 1e-3


@torch.no_grad()
def narrowed(encoder: Any, ids: Tensor, units: int) -> dict[str, Tensor]:
    """The new weights, fitted to give on the windows `ids` what the whole encoder gives there.

    So each layer also makes up for what those below it lost.
    """
    if not is_kin(encoder):
        raise InputError("feed_forward needs a BERT, RoBERTa or XLM-RoBERTa encoder")
    if units > (width := encoder.model.config.intermediate_size):
        raise InputError(f"the encoder has only {width} feed-forward units; keep fewer")
    encoder.eval()
    whole = cut = [encoder.model.embeddings(input_ids=call) for call in ids.split(_WINDOWS_A_CALL)]
    weights: dict[str, Tensor] = {}
    for index, layer in enumerate(encoder.layers()):
        whole, cut = ([layer.attention(states)[0] for states in both] for both in (whole, cut))
        sums = [states + layer.output.dense(layer.intermediate(states)) for states in whole]
        inputs = torch.cat(cut).flatten(0, 1)
        block = _fitted(layer, inputs, torch.cat(sums).flatten(0, 1) - inputs, units)
        weights |= {f"{index}.{name}": tensor for name, tensor in block.items()}
        _assign(layer, block)
        whole = [layer.output.LayerNorm(states) for states in sums]
        cut = [layer.feed_forward_chunk(states) for states in cut]
    return weights


def install(encoder: Any, weights: dict[str, Tensor]) -> None:
    _assign(encoder.layers(), weights)
    encoder.model.config.intermediate_size = len(weights["0.intermediate.dense.bias"])


def _assign(module: nn.Module, weights: dict[str, Tensor]) -> None:
    for name, tensor in weights.items():
        owner, _, kind = name.rpartition(".")
        parameter = nn.Parameter(tensor, module.get_parameter(name).requires_grad)
        module.get_submodule(owner).register_parameter(kind, parameter)


def _fitted(layer: Any, inputs: Tensor, wanted: Tensor, units: int) -> dict[str, Tensor]:
    activations = layer.intermediate(inputs)
    means = activations.mean(0)
    activations -= means
    gram, cross = activations.T @ activations, activations.T @ wanted
    # A few units vary a thousand times more than the rest, and so does their rounding error.
    gram.diagonal().add_(_RIDGE * (gram.diagonal() + gram.diagonal().median()))
    kept = _most_telling(gram, cross / wanted.std(0), units)
    weight = torch.linalg.solve(gram[kept][:, kept].double(), cross[kept].double()).float().T
    return {
        "intermediate.dense.weight": layer.intermediate.dense.weight[kept],
        "intermediate.dense.bias": layer.intermediate.dense.bias[kept],
        "output.dense.weight": weight.contiguous(),
        "output.dense.bias": wanted.mean(0) - weight @ means[kept],
    }


def _most_telling(gram: Tensor, cross: Tensor, count: int) -> Tensor:
    """Forward selection: each time, the unit that explains most of what is still unexplained."""
    factor, variances, kept = gram.new_zeros(count, len(gram)), gram.diagonal().clone(), []
    for step in range(count):
        unit = int((cross.norm(dim=1) / variances.sqrt()).argmax())
        spread = variances[unit].sqrt()
        factor[step] = (gram[unit] - factor[:step, unit] @ factor[:step]) / spread
        cross.addr_(factor[step], cross[unit] / spread, alpha=-1)
        variances -= factor[step].square()
        variances[unit] = torch.inf
        kept.append(unit)
    return torch.tensor(sorted(kept))
