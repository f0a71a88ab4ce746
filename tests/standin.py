"""Stand-ins for the model, which test readers and writers harder than it does."""

import random
import re

from alinea.blocks import Break, Kind
from alinea.options import Options

SENTENCE_GAP = re.compile(r"[.!?][\"'”’)]*(\s+)(?=\S)|[。」](?![。」])(\s*)(?=\S)")
WORD_GAP = re.compile(r"\S(\s+)(?=\S)|[ぁ-ヿ一-鿿。」]()(?=[ぁ-ヿ一-鿿「])")


class StandIn:
    """Breaks at every sentence end or, given a seed, at a random share of the word gaps."""

    def __init__(self, seed=None, share=0.3):
        self.pattern = SENTENCE_GAP if seed is None else WORD_GAP
        self.share = 1 if seed is None else share
        self.random = random.Random(seed)

    def divide(self, blocks, options=Options(), progress=None):  # noqa: B008
        breaks = [[] if block.kind is Kind.FIXED else self._breaks(block) for block in blocks]
        if progress:
            progress(len(blocks), len(blocks))
        return breaks

    def divide_many(self, documents, options=Options()):  # noqa: B008
        return (self.divide(blocks, options) for blocks in documents)

    def _breaks(self, block):
        closed = {offset for start, end in block.protected for offset in range(start + 1, end)}
        gaps = (match.span(match.lastindex) for match in self.pattern.finditer(block.text))
        return [
            Break(end, start, 0.75)
            for end, start in gaps
            if start not in closed and self.random.random() < self.share
        ]
