"""A finished model's probabilities at a text's gaps: computed once, and kept."""

import hashlib
from pathlib import Path

import numpy as np

from alinea.blocks import Block
from alinea.decode import probability
from alinea.formats.saving import saving
from alinea.models.folder import digest
from alinea.partition import Floats
from alinea.segmenter import Segmenter


class Opinions:
    """They belong to gaps and not to tokens, so the model need not share its pupil's tokenizer."""

    def __init__(self, model: Path, runs: Path) -> None:
        self._segmenter, self._folder = Segmenter(model), runs / f"opinions-{digest(model)[:8]}"

    def __call__(self, text: str) -> Floats:
        name = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
        kept = self._folder / f"{name}.npy"
        if not kept.exists():
            (scored,) = self._segmenter.score([[Block(text)]])
            self._folder.mkdir(parents=True, exist_ok=True)
            with saving(kept) as stream:
                np.save(stream, scored.gaps[0].log_odds)
        return probability(np.load(kept))
