"""The losses of Iikura et al. (2021), equations 1 to 8, worked in logarithms to stay finite."""

import torch
from torch import Tensor
from torch.nn import functional

from alinea.training.recipe import Loss

_DICE_EPSILON = 1e-6


def summed_loss(
    loss: Loss, log_odds: Tensor, targets: Tensor, counted: Tensor, break_share: float
) -> Tensor:
    """N times the paper's value, for the N gaps that are `counted`.

    `targets` may lie between 0 and 1. `break_share` is the share of breaks in the training data.
    """
    log_yes, log_no = functional.logsigmoid(log_odds), functional.logsigmoid(-log_odds)
    if loss.name == "dice":
        ours, theirs = log_yes.exp() * counted, targets * counted
        sizes = ours.square().sum() + theirs.square().sum()
        return 1 - (2 * (ours * theirs).sum() + _DICE_EPSILON) / (sizes + _DICE_EPSILON)

    missed, invented = -targets * log_yes, -(1 - targets) * log_no
    if loss.name == "weighted":
        # The reciprocals of the two classes' sizes, scaled to sum to 1.
        missed, invented = missed * (1 - break_share), invented * break_share
    elif loss.name == "focal":
        missed = missed * torch.exp(loss.gamma * log_no)
        invented = invented * torch.exp(loss.gamma * log_yes)
    elif loss.name == "anchor":
        # The anchor is p0, held constant. So 1 + p1 - p0 is p1 plus a constant p1.
        invented = invented * torch.exp(loss.gamma * torch.logaddexp(log_yes, log_yes.detach()))
    return ((missed + invented) * counted).sum()
