"""The public face of the path from text to paragraphs."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap, tee
from os import PathLike
from typing import Unpack

from alinea.blocks import Block, Break, Progress, cut
from alinea.decode import probability
from alinea.errors import InputError, OptionError
from alinea.layout import Span, find_spans
from alinea.models.choice import Chooser
from alinea.options import Options, OptionValues
from alinea.review import Suggestion, in_text, suggest
from alinea.scoring import Scored, score_documents
from alinea.seams import adjoining

_DEFAULTS = Options()


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    start: int
    end: int
    score: float
    """The probability of the break that opens it; 1 where that break was already there."""


@dataclass(frozen=True, slots=True)
class Gap:
    offset: int
    """Where a new paragraph would start."""
    probability: float


class Segmenter:
    """Divides text with one model or, given none, with the bundled model for each text's language.

    A model is a bundled name, a folder or a hub id. One segmenter can serve many threads.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        *,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        if threads is not None and threads < 1:
            raise OptionError(f"threads must be 1 or more, not {threads}")
        self.threads = threads or _allowed_cpus()
        self._chooser = Chooser(model, device)

    def split(self, text: str, **options: Unpack[OptionValues]) -> list[Paragraph]:
        """Paragraphs such that `text[p.start:p.end] == p.text`, with white space between them."""
        (paragraphs,) = self.split_many([_checked(text)], **options)
        return paragraphs

    def split_many(
        self, texts: Iterable[str], **options: Unpack[OptionValues]
    ) -> Iterator[list[Paragraph]]:
        """What `split` gives for each text: lazily, in order, and on all threads."""
        if isinstance(texts, str):
            raise InputError("split_many takes many texts; for one, use split")
        ahead, behind = tee((text, _spans(text)) for text in starmap(_record, enumerate(texts)))
        breaks = self.divide_many((_blocks(*laid_out) for laid_out in ahead), Options(**options))
        return (_paragraphs(*laid_out, new) for new, laid_out in zip(breaks, behind, strict=True))

    def gaps(self, text: str, *, language: str | None = None) -> list[Gap]:
        """Every place inside the text's paragraphs at which a new one could start."""
        spans = _spans(text)
        (scored,) = self.score([_blocks(text, spans)], Options(language=language))
        return [
            Gap(span.start + offset, chance)
            for span, gaps in zip(spans, scored.gaps, strict=True)
            for offset, chance in zip(
                gaps.offsets.tolist(), probability(gaps.log_odds).tolist(), strict=True
            )
        ]

    def review(
        self, text: str, *, confidence: float | None = None, language: str | None = None
    ) -> list[Suggestion]:
        """Where to split the text's paragraphs and where to join them, in order."""
        spans = _spans(text)
        (scored,) = self.score([_blocks(text, spans)], Options(language=language))
        changes = suggest(scored, adjoining(text, spans), confidence)
        return list(in_text(spans, scored.blocks, changes))

    def divide(
        self,
        blocks: Sequence[Block],
        options: Options = _DEFAULTS,
        progress: Progress | None = None,
    ) -> list[list[Break]]:
        """The new breaks in each block of one document."""
        (scored,) = self.score([blocks], options, progress)
        return scored.decode(options)

    def divide_many(
        self, documents: Iterable[Sequence[Block]], options: Options = _DEFAULTS
    ) -> Iterator[list[list[Break]]]:
        return (scored.decode(options) for scored in self.score(documents, options))

    def score(
        self,
        documents: Iterable[Sequence[Block]],
        options: Options = _DEFAULTS,
        progress: Progress | None = None,
    ) -> Iterator[Scored]:
        """The model's part of `divide`, for callers that decode one text under many settings."""
        return score_documents(documents, self._chooser, options.language, self.threads, progress)


def _allowed_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _checked(text: object, where: str = "") -> str:
    if not isinstance(text, str):
        raise InputError(f"{where}expected a string, not {type(text).__name__}")
    return text


def _record(index: int, text: object) -> str:
    """A table's empty cell is None or NaN."""
    is_missing = text is None or (isinstance(text, float) and math.isnan(text))
    return "" if is_missing else _checked(text, f"texts[{index}]: ")


def _spans(text: str) -> list[Span]:
    return find_spans(_checked(text))


def _blocks(text: str, spans: Sequence[Span]) -> list[Block]:
    return [Block(text[span.start : span.end], span.kind) for span in spans]


def _paragraphs(text: str, spans: Sequence[Span], breaks: list[list[Break]]) -> list[Paragraph]:
    return [
        Paragraph(*paragraph)
        for span, new in zip(spans, breaks, strict=True)
        for paragraph in cut(text, span.start, span.end, [each.moved(span.start) for each in new])
    ]
