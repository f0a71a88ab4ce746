"""What one run of a model says about a manuscript, at every stop of the page's slider."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from alinea.decode import NEVER, probability
from alinea.formats.findings import find_changes
from alinea.options import Options
from alinea.review import CONFIDENCE
from alinea.scoring import Scored
from alinea.segmenter import Segmenter
from alinea.web.manuscript import REACH, Manuscript, Message, closed_offsets

_LONGEST = 4.0
"""`length` at the slider's last stop; at its first, the inverse."""
_SUREST, _LEAST_SURE = 0.98, 0.1
"""The confidence that a review asks for at the slider's two ends."""
_UNREAD = "No model knows this script, so there are no suggestions. You can add breaks yourself."


class Opinion:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self.share = 0.0
        """How far `form` has got, for another thread to watch."""
        self._records: list[Scored] = []
        self._usual: dict[int, float] = {}
        self._utmost: dict[int, float] = {}

    def form(self, segmenter: Segmenter) -> Message:
        """Runs the model, and gives the gaps and the slider's middle stop."""
        documents = self.manuscript.document.records()

        def progress(done: int, total: int) -> None:
            self.share = (len(self._records) + done / total) / len(documents)

        for scored in segmenter.score(documents, progress=progress):
            self._records.append(scored)
        self._usual, self._utmost = self._review(None), self._review(_LEAST_SURE)
        return self._gaps() | self.stops([0])

    def stops(self, stops: Iterable[int]) -> Message:
        """Each mode's suggestions at some stops, as pairs of a position and a confidence."""
        return {"stops": {stop: self._suggestions(stop / REACH) for stop in stops}}

    def _gaps(self) -> Message:
        """Where the writer may add or remove a break, and how likely the model finds one."""
        positions: list[int] = []
        log_odds: list[float] = []
        scored = chain.from_iterable(zip(r.gaps, r.openings, strict=True) for r in self._records)
        parts, starts = self.manuscript.document.parts, self.manuscript.starts
        for part, start, (gaps, opening) in zip(parts, starts, scored, strict=False):
            if part.adjoins and len(opening):
                positions.append(start)
                log_odds.append(opening[0])
            offered = ~closed_offsets(part.block)[gaps.offsets]
            positions += (start + gaps.offsets[offered]).tolist()
            log_odds += gaps.log_odds[offered].tolist()
        return {
            "gaps": positions,
            "chances": probability(np.array(log_odds)).round(3).tolist(),
            "notice": _UNREAD if log_odds and max(log_odds) <= NEVER else None,
        }

    def _review(self, confidence: float | None) -> dict[int, float]:
        changes = find_changes(self.manuscript.document, self._records, confidence)
        return {self.manuscript.starts[c.block] + c.offset: c.confidence for c in changes}

    def _suggestions(self, lean: float) -> Message:
        options = Options(length=_LONGEST**lean)
        breaks = chain.from_iterable(scored.decode(options) for scored in self._records)
        least = np.interp(lean, [-1, 0, 1], [_SUREST, CONFIDENCE, _LEAST_SURE])
        review = {position: sure for position, sure in self._utmost.items() if sure >= least}
        if lean >= 0:  # Inside a wall, `alinea review` also suggests what it is less sure of.
            review |= self._usual
        return {
            "divide": [
                (start + new.start, round(new.score, 3))
                for start, found in zip(self.manuscript.starts, breaks, strict=False)
                for new in found
            ],
            "review": [(position, round(sure, 3)) for position, sure in sorted(review.items())],
        }
