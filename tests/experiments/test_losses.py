from math import log
from typing import get_args

import pytest
import torch

from alinea.training.losses import summed_loss
from alinea.training.recipe import Loss, LossName

# A break given 0.8, and two gaps with no break given 0.4 and 0.75. The last gap is not counted.
CHANCES = torch.tensor([0.8, 0.4, 0.75, 0.9], dtype=torch.float64)
LABELS = torch.tensor([1.0, 0.0, 0.0, 0.0], dtype=torch.float64)
COUNTED = torch.tensor([True, True, True, False])
CROSS_ENTROPY = -log(0.8) - log(0.6) - log(0.25)


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        (Loss(), CROSS_ENTROPY),
        (Loss("weighted"), -0.8 * log(0.8) - 0.2 * log(0.6) - 0.2 * log(0.25)),
        (Loss("focal", 2), -(0.2**2) * log(0.8) - 0.4**2 * log(0.6) - 0.75**2 * log(0.25)),
        (Loss("focal", 0), CROSS_ENTROPY),
        (Loss("dice"), 1 - 2 * 0.8 / (1 + 0.8**2 + 0.4**2 + 0.75**2)),
        (Loss("anchor", 2), -log(0.8) - 0.8**2 * log(0.6) - 1.5**2 * log(0.25)),
        (Loss("anchor", 0), CROSS_ENTROPY),
    ],
)
def test_a_loss_has_the_value_of_its_equation(loss, expected):
    value = summed_loss(loss, CHANCES.logit(), LABELS, COUNTED, break_share=0.2)
    assert value.item() == pytest.approx(expected, abs=1e-5)


def test_the_anchor_is_held_constant():
    log_odds = torch.tensor([0.75], dtype=torch.float64).logit().requires_grad_()
    summed_loss(Loss("anchor", 2), log_odds, torch.zeros(1), torch.ones(1), 0.2).backward()
    by_chance = -2 * 1.5 * log(0.25) + 1.5**2 / 0.25
    assert log_odds.grad.item() == pytest.approx(by_chance * 0.75 * 0.25)


@pytest.mark.parametrize("gamma", [0, 0.5, 5])
@pytest.mark.parametrize("name", get_args(LossName))
def test_gradients_stay_finite_at_extreme_log_odds(name, gamma):
    log_odds = torch.tensor([-1e4, -100.0, 100.0, 1e4] * 2, requires_grad=True)
    labels = torch.tensor([0.0] * 4 + [1.0] * 4)
    value = summed_loss(Loss(name, gamma), log_odds, labels, torch.ones(8), 0.2)
    value.backward()
    assert value.isfinite() and log_odds.grad.isfinite().all()
