"""Tells a wall of text from a paragraph that its writer meant to be long.

A writer's own paragraph often holds a gap or two where the model would break. So a block among
others is divided only if the model would be surprised to find no break in it at all, and more
readily if it is long for this writer.
"""

from collections.abc import Sequence

import numpy as np

from alinea.blocks import Block, Kind
from alinea.partition import Floats
from alinea.scripts import count_words

# A logistic fit on the English dev sets, cut where under 4 in 100 intact paragraphs get a break.
_LENGTH_WEIGHT, _LEAST_EVIDENCE = 0.39, 2.0
_USUAL_LOG_WORDS, _USUAL_WEIGHT = 4.0, 3
"""What is assumed of a writer's paragraphs, and how many paragraphs that counts for."""


def find_walls(blocks: Sequence[Block], probabilities: Sequence[Floats]) -> list[bool]:
    walls = [block.kind is Kind.WALL for block in blocks]
    own = [index for index, block in enumerate(blocks) if block.kind is Kind.PARAGRAPH]
    lengths = np.log1p([count_words(blocks[index].text) for index in own])
    # With nothing to compare it to, a lone block is what the caller wants divided.
    alone = sum(block.kind is not Kind.FIXED for block in blocks) == 1
    others = lengths.sum() - lengths + _USUAL_WEIGHT * _USUAL_LOG_WORDS
    for index, excess in zip(own, lengths - others / (len(own) - 1 + _USUAL_WEIGHT), strict=True):
        surprise = 0.1 - np.log1p(-probabilities[index].clip(max=0.999)).sum()
        walls[index] = alone or bool(np.log(surprise) + _LENGTH_WEIGHT * excess > _LEAST_EVIDENCE)
    return walls
