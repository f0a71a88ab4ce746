"""Fits a model to one writer's manner, and checks on text held back that it gained."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from alinea.corpus import Sample
from alinea.errors import InputError
from alinea.evaluation.calibration import Outcome, Trial
from alinea.evaluation.cases import present
from alinea.manner import fit_manner
from alinea.models.card import write_card
from alinea.models.choice import Chooser
from alinea.models.folder import OWN_FILES, ModelInfo, replacing, write_info
from alinea.scripts import count_words, join
from alinea.segmenter import Segmenter

LEAST_PARAGRAPHS = 16
WORDS_TO_FINE_TUNE = 5000

_HELD_BACK_ONE_IN = 4
_PARAGRAPHS_A_PIECE = 30
_PIECES_TO_FIT_ON = 24


@dataclass(frozen=True)
class Adaptation:
    method: str | None
    """What won. None if nothing beat the model as it was, which is then what the folder holds."""
    before: Outcome
    after: Outcome
    held_back_paragraphs: int
    lacks_torch: bool
    """There was enough text to fine-tune on, but not the `train` extra."""


def adapt(
    samples: Iterable[Sample], out: Path, model: str | PathLike[str] | None = None
) -> Adaptation:
    pieces = list(_pieces(list(samples)))
    held_back = pieces[_HELD_BACK_ONE_IN // 2 :: _HELD_BACK_ONE_IN]
    shown = [p for i, p in enumerate(pieces) if i % _HELD_BACK_ONE_IN != _HELD_BACK_ONE_IN // 2]
    text = join(paragraph for piece in shown for paragraph in piece.paragraphs)
    original = Chooser(model).choose(text, None)
    if original is None:
        raise InputError("no model can read this text's script")
    enough_to_tune = count_words(text) >= WORDS_TO_FINE_TUNE
    can_tune = all(map(find_spec, ("torch", "transformers", "onnx", "pydantic")))

    with replacing(out) as folder:
        _copy(original.folder, folder)
        segmenter, calibration = Segmenter(original.folder), original.info.calibration
        check = _trial(segmenter, held_back)
        method, after = None, (before := check.outcome(calibration))
        fitted = fit_manner(
            calibration, _trial(segmenter, shown[:: len(shown) // _PIECES_TO_FIT_ON + 1])
        )
        if (outcome := check.outcome(fitted)).f1 > after.f1:
            method, after, calibration = "threshold and length prior", outcome, fitted

        if enough_to_tune and can_tune:
            from alinea.training.tuning import fine_tune

            tuned = folder.with_name("tuned")
            fine_tune(original.folder, shown, tuned)
            # Its scores on what it was tuned on say nothing of a threshold, so that one stays.
            lengths = replace(original.info.calibration, wall_words=fitted.wall_words)
            outcome = _trial(Segmenter(tuned), held_back).outcome(lengths)
            if outcome.f1 > after.f1:
                method, after, calibration = "fine-tuning", outcome, lengths
                _copy(tuned, folder)

        info = replace(original.info, name=out.resolve().name, calibration=calibration)
        _describe(folder, info, original.info.name, method, before, after)
    paragraphs = sum(len(piece.paragraphs) for piece in held_back)
    return Adaptation(method, before, after, paragraphs, enough_to_tune and not can_tune)


def _pieces(samples: Sequence[Sample]) -> Iterator[Sample]:
    """Runs of neighbouring paragraphs, short enough that every part of the text is held back."""
    total = sum(len(sample.paragraphs) for sample in samples if len(sample.paragraphs) > 1)
    if total < LEAST_PARAGRAPHS:
        raise InputError(
            f"adapting takes at least {LEAST_PARAGRAPHS} paragraphs of running prose, as you would"
            f" divide them; this text has {total}"
        )
    size = min(_PARAGRAPHS_A_PIECE, total // _HELD_BACK_ONE_IN)
    for sample in samples:
        for start in range(0, len(sample.paragraphs) - 1, size):
            paragraphs = sample.paragraphs[start : start + size]
            yield replace(sample, id=f"{sample.id}:{start}", paragraphs=paragraphs)


def _trial(segmenter: Segmenter, samples: Sequence[Sample]) -> Trial:
    return Trial(segmenter, [present(sample) for sample in samples])


def _copy(source: Path, target: Path) -> None:
    for name in OWN_FILES:
        (target / name).unlink(missing_ok=True)
        if (source / name).exists():
            shutil.copyfile(source / name, target / name)


def _describe(
    folder: Path, info: ModelInfo, base: str, method: str | None, before: Outcome, after: Outcome
) -> None:
    write_info(folder, info)
    how = f"adapted to one writer by {method}" if method else "unchanged, as adapting did not help"
    scores = {"held back, before": before, "held back, after": after}
    write_card(
        folder, info, f"It is `{base}`, {how}; that model's card has the credits.", scores, ""
    )
