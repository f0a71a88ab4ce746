"""Stand-ins for the model, which test readers and writers harder than it does."""

import random
import re

from alinea.blocks import Break, Kind
from alinea.formats.document import Settings
from alinea.formats.outputs import choose_format
from alinea.formats.pipeline import find_breaks, write
from alinea.formats.reading import read_document
from alinea.options import Options

SENTENCE_GAP = re.compile(r"[.!?][\"'”’)]*(\s+)(?=\S)|[。」](?![。」])(\s*)(?=\S)")
WORD_GAP = re.compile(r"\S(\s+)(?=\S)|[ぁ-ヿ一-鿿。」]()(?=[ぁ-ヿ一-鿿「])")
WORDS = re.findall(
    r"\S+",
    "the ferry left before dawn and nobody on a quay saw it go although Marta said later that"
    " she had heard an engine somewhere beyond the breakwater quiet as I remember",
)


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


def convert(source, format="text", to=None, divider=None, **settings):
    """Takes a string or bytes down the whole path, and returns the same type."""
    if isinstance(source, str):
        return convert(source.encode(), format, to, divider, **settings).decode()
    chosen = Settings(**settings)
    document = read_document(source, format, chosen)
    breaks = find_breaks(document, divider or StandIn(), Options())
    return write(document, breaks, format, choose_format(document, format, to, None), chosen).data


def sentences(seed, count):
    """Made-up English sentences of uneven length."""
    chance = random.Random(seed)
    made = (" ".join(chance.choices(WORDS, k=chance.randint(5, 24))) for _ in range(count))
    return [text[0].upper() + text[1:] + chance.choice("....?!") for text in made]
