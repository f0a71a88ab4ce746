"""From blocks to log-odds at each gap. Windows run on a pool of threads, across documents."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alinea.blocks import Block, Break, Kind, Progress
from alinea.decode import NEVER, Calibration, ScoredGaps, decode
from alinea.gaps import run_on_gaps, sentence_gaps
from alinea.models.choice import ENGLISH, Chooser
from alinea.models.runtime import Model
from alinea.options import Options
from alinea.scripts import joiner
from alinea.windows import frame, plan, tokenize


class Scored(NamedTuple):
    blocks: Sequence[Block]
    gaps: list[ScoredGaps]
    calibration: Calibration
    openings: list[NDArray[np.float64]]
    """The log-odds of the old break before each block: one, or none where no prose precedes it."""

    def decode(self, options: Options) -> list[list[Break]]:
        return decode(self.blocks, self.gaps, self.calibration, options)


class _Reading(NamedTuple):
    """One window, under way."""

    gaps: NDArray[np.intp]
    log_odds: Future[NDArray[np.float32]]
    share: float
    """Its say at those gaps, against that of the readings before it."""


class _Pending(NamedTuple):
    scored: Scored
    log_odds: NDArray[np.float64]
    """All the document's gaps. Each block's `ScoredGaps` holds a view of its own part."""
    windows: list[_Reading]


def score_documents(
    documents: Iterable[Sequence[Block]],
    chooser: Chooser,
    language: str | None,
    threads: int,
    progress: Progress | None = None,
) -> Iterator[Scored]:
    pool = ThreadPoolExecutor(threads, thread_name_prefix="alinea")
    queue: deque[_Pending] = deque()
    try:
        for blocks in documents:
            queue.append(_start(blocks, chooser, language, pool))
            # Read ahead only as far as it takes to keep the threads busy.
            while sum(len(p.windows) or 1 for p in list(queue)[1:]) >= 2 * threads:
                yield _finish(queue.popleft(), progress)
        while queue:
            yield _finish(queue.popleft(), progress)
    finally:
        pool.shutdown(cancel_futures=True)


def _start(
    blocks: Sequence[Block], chooser: Chooser, language: str | None, pool: ThreadPoolExecutor
) -> _Pending:
    """The model reads the prose as one flat text, so its scores do not depend on old breaks."""
    pieces, length = [""], 0
    cuts: list[int] = []
    gaps: list[int] = []
    found = []
    for block in blocks:
        text = "" if block.kind is Kind.FIXED else block.text
        sentences = sentence_gaps(text)
        words = run_on_gaps(text, sentences)
        own, first = sorted(sentences + words), len(gaps)
        if text.strip():
            if length:
                pieces.append(joiner(pieces[-1].rstrip(), text.lstrip()))
                length += len(pieces[-1])
                cuts.append(length)
                gaps.append(length)
            cuts += (length + gap for gap in sentences)
            gaps += (length + gap for gap in own)
            pieces.append(text)
            length += len(text)
        found.append((np.array(own, dtype=np.int64), words, first, len(gaps)))

    log_odds = np.full(len(gaps), NEVER)
    views = [
        ScoredGaps(own, log_odds[end - len(own) : end], np.isin(own, words))
        for own, words, _, end in found
    ]
    openings = [log_odds[first : end - len(own)] for own, _, first, end in found]
    flat = "".join(pieces)
    model = chooser.choose(flat, language) if gaps else None
    if model is None:
        return _Pending(Scored(blocks, views, Calibration(), openings), log_odds, [])

    def read(reader: Model, wanted: NDArray[np.intp], share: float) -> Iterator[_Reading]:
        settings = reader.info.windows
        special_ids = settings.separator_id, settings.marker_id
        ids, positions = tokenize(reader.tokenizer, flat, cuts, gaps, *special_ids)
        order = wanted[np.argsort(positions[wanted], kind="stable")]
        ordered = positions[order]
        for window in plan(len(ids), settings):
            first, last = ordered.searchsorted([window.first, window.last])
            if first < last:
                framed = frame(ids[None, window.start : window.end], settings)
                future = pool.submit(reader.score, framed, ordered[first:last] - window.start + 1)
                yield _Reading(order[first:last], future, share)

    windows = list(read(model, np.arange(len(gaps)), 1.0))
    if (share := model.info.share_of_fast) and len(cuts) < len(gaps):
        windows += read(chooser.bundled(ENGLISH), np.flatnonzero(~np.isin(gaps, cuts)), share)
    return _Pending(Scored(blocks, views, model.info.calibration, openings), log_odds, windows)


def _finish(pending: _Pending, progress: Progress | None) -> Scored:
    for done, (gaps, future, share) in enumerate(pending.windows, 1):
        pending.log_odds[gaps] = (1 - share) * pending.log_odds[gaps] + share * future.result()
        if progress:
            progress(done, len(pending.windows))
    return pending.scored
