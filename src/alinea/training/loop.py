"""The training loop: seeded, and resumable from its checkpoint."""

import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn
from tqdm import tqdm

from alinea.training.device import device_of, mixed_precision
from alinea.training.funnel import Layer
from alinea.training.muon import Muon
from alinea.training.objective import Scheduled

_CHECKPOINT_SECONDS = 300.0
_STEPS_A_REPORT = 20


def fit(objective: Scheduled, checkpoint: Path, stop: Callable[[int], bool] | None = None) -> int:
    """Train until the schedule ends, and return the number of steps taken.

    `stop` is told of each finished step, and may end the training early.
    """
    schedule, device = objective.schedule, device_of(objective)
    trained = {name: p for name, p in objective.named_parameters() if p.requires_grad}
    optimizers = _optimizers(objective)
    step, spent = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        objective.load_state_dict(saved["weights"], strict=False)
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        step, spent = saved["step"], saved["seconds"]
    started, last_saved = time.monotonic() - spent, spent

    def progress() -> float:
        return max(step / schedule.steps, spent / 60 / (schedule.minutes or float("inf")))

    objective.train()
    with tqdm(
        desc="training", total=schedule.steps, initial=step, unit="step", disable=None
    ) as bar:
        while (done := progress()) < 1:
            rising = (done + 1 / schedule.steps) / (schedule.adam.warm_up or 1 / schedule.steps)
            rate = schedule.rate * min(rising, 1 - done * schedule.adam.decay)
            torch.manual_seed(hash((schedule.seed, step)))  # Dropout, too, must survive a resume.
            with mixed_precision(device):
                loss = objective(step, done)
            loss.backward()
            nn.utils.clip_grad_norm_(trained.values(), 1.0)
            for optimizer in optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = rate
                optimizer.step()
                optimizer.zero_grad()
            if step == 0:
                started = time.monotonic()  # Compiling must not use up the warm-up.
            step, spent = step + 1, time.monotonic() - started
            bar.update()
            if step % _STEPS_A_REPORT == 0:
                bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
            if stop and stop(step):
                break
            if spent - last_saved >= _CHECKPOINT_SECONDS:
                states = [optimizer.state_dict() for optimizer in optimizers]
                partial = checkpoint.with_suffix(".partial")
                saved = {"weights": trained, "optimizers": states, "step": step, "seconds": spent}
                torch.save(saved, partial)
                partial.replace(checkpoint)
                last_saved = spent
    return step


def _optimizers(objective: Scheduled) -> list[torch.optim.Optimizer]:
    """Muon for the matrices of layers that start from nothing, and AdamW for all else."""
    rate, decay = objective.schedule.rate, objective.schedule.weight_decay
    layers = [module for module in objective.modules() if isinstance(module, Layer)]
    untrained = [layer for layer in layers if not layer.down.weight.any()]
    fresh = [p for layer in untrained for p in layer.parameters() if p.ndim == 2]
    tables = [m.weight for m in objective.modules() if isinstance(m, nn.Embedding)]
    rest = [p for p in objective.parameters() if p.requires_grad and not any(p is f for f in fresh)]
    # Decay would wipe out the embeddings of tokens that the data lacks.
    decays = [p.ndim == 2 and not any(p is table for table in tables) for p in rest]
    groups = [
        {"params": [p for p, d in zip(rest, decays, strict=True) if d], "weight_decay": decay},
        {"params": [p for p, d in zip(rest, decays, strict=True) if not d], "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, rate, betas=objective.schedule.adam.betas, fused=True)
    return [adam, Muon(fresh, rate, decay)] if fresh else [adam]
