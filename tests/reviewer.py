"""A segmenter that is sure of a break before "Soon", and of none anywhere else."""

import numpy as np
from standin import sentences

from alinea.blocks import Kind
from alinea.decode import Calibration, ScoredGaps
from alinea.gaps import sentence_gaps
from alinea.scoring import Scored
from alinea.segmenter import Segmenter

OPENERS = ("Soon", "その後")


class Sure(Segmenter):
    def score(self, documents, options=None, progress=None):
        for blocks in documents:
            gaps, openings = [], []
            for block in blocks:
                inner = [] if block.kind is Kind.FIXED else sentence_gaps(block.text)
                offsets = np.array([0, *inner])
                odds = np.array([6 if block.text.startswith(OPENERS, at) else -7 for at in offsets])
                gaps.append(ScoredGaps(offsets[1:], odds[1:] * 1.0, offsets[1:] < 0))
                openings.append(odds[:1] * 1.0)
            yield Scored(blocks, gaps, Calibration(), openings)


def sound(count=12, seed=0):
    """Paragraphs of four sentences, with which `Sure` agrees."""
    return [" ".join(["Soon it rained.", *sentences(f"{seed}-{n}", 3)]) for n in range(count)]


def faulty():
    """One break is missing before "Soon it cleared", and one before "Gulls" is false."""
    paragraphs = sound()
    paragraphs[3:5] = [f"{paragraphs[3]} {paragraphs[4].replace('rained', 'cleared')}"]
    paragraphs[7:8] = ["Soon a boat came in. It lay low in the water.", "Gulls followed it home."]
    return paragraphs
