"""Tells a wall of text from a paragraph that its writer meant to be long."""

from collections.abc import Sequence

from alinea.blocks import Block, Kind
from alinea.partition import Floats
from alinea.scripts import count_words


def find_walls(
    blocks: Sequence[Block], probabilities: Sequence[Floats], length: float
) -> list[bool]:
    alone = sum(block.kind is not Kind.FIXED for block in blocks) == 1
    return [
        block.kind is Kind.WALL
        or (block.kind is Kind.PARAGRAPH and (alone or count_words(block.text) > 250 * length))
        for block in blocks
    ]
