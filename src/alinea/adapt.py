"""Fits a model to one writer's manner, and checks on text held back that it gained."""

import math
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from alinea.corpus import Sample
from alinea.decode import Calibration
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
_WORDS_A_TRIAL = 20_000  # More would tell little, and a large model reads four trials.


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
    held_back = _thinned(pieces[_HELD_BACK_ONE_IN // 2 :: _HELD_BACK_ONE_IN])
    withheld = set(map(id, held_back))
    shown = [piece for piece in pieces if id(piece) not in withheld]
    text = join(paragraph for piece in shown for paragraph in piece.paragraphs)
    original = Chooser(model).choose(text, None)
    if original is None:
        raise InputError("no model can read this text's script")
    enough_to_tune = count_words(text) >= WORDS_TO_FINE_TUNE
    can_tune = all(map(find_spec, ("torch", "transformers", "onnx", "pydantic")))

    with replacing(out) as folder:
        _copy(original.folder, folder)
        usual = calibration = original.info.calibration
        check, fitted = _fitted(original.folder, usual, shown, held_back)
        method, after = None, (before := check.outcome(usual))
        if _beats(outcome := check.outcome(fitted), after, before):
            method, after, calibration = "thresholds and length prior", outcome, fitted

        if enough_to_tune and can_tune:
            from alinea.training.tuning import fine_tune

            tuned = folder.with_name("tuned")
            fine_tune(original.folder, shown, tuned)
            check, fitted = _fitted(tuned, usual, shown, held_back)
            if _beats(outcome := check.outcome(fitted), after, before):
                method, after, calibration = "fine-tuning", outcome, fitted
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


def _thinned(pieces: Sequence[Sample]) -> Sequence[Sample]:
    """Evenly spread pieces, of no more words than a trial needs."""
    words = sum(count_words(paragraph) for piece in pieces for paragraph in piece.paragraphs)
    count = min(math.ceil(len(pieces) * _WORDS_A_TRIAL / max(words, 1)), len(pieces))
    return [pieces[index * len(pieces) // count] for index in range(count)]


def _fitted(
    model: Path, usual: Calibration, shown: Sequence[Sample], held_back: Sequence[Sample]
) -> tuple[Trial, Calibration]:
    """The model's reading of the held-back text, and settings fitted without that text."""
    segmenter = Segmenter(model)
    check, lesson = (Trial(segmenter, [*map(present, p)]) for p in (held_back, _thinned(shown)))
    return check, fit_manner(usual, lesson)


def _beats(new: Outcome, best: Outcome, original: Outcome) -> bool:
    """F1 alone is mostly dialogue, and a writer's manner shows in the narrative."""
    return new.f1 >= original.f1 and new.f1 + new.narrative_f1 > best.f1 + best.narrative_f1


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
