"""Systems that are not trained on the set: rules, TextTiling, outliers, and finished models."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from alinea.blocks import Block
from alinea.decode import probability
from alinea.dialogue import QUOTATION_MARKS
from alinea.experiments.measures import Floats, Prediction, best_threshold
from alinea.experiments.sets import GapSet, Part, Passage

if TYPE_CHECKING:
    from alinea.segmenter import Segmenter

# NLTK's own list is a separate download.
_STOP_WORDS = frozenset(
    """a about after again all am an and any are as at be been before being but by can could did do
    does down for from had has have he her here him his how i if in into is it its me more my no not
    now of off on only or our out over s she so some such t than that the their them then there
    these they this those to too up very was we were what when where which while who why will with
    would you your""".split()  # noqa: SIM905
)


def all_one(part: Part) -> Floats:
    return np.ones(len(part.labels))


def quotation_rule(part: Part) -> Floats:
    """A break wherever a closing quotation mark is followed by anything but an opening one."""
    closes = np.array([before[-1] in QUOTATION_MARKS for before, _ in part.pairs])
    return np.where(closes & ~part.before_quote, 1.0, 0.0)


def text_tiling(part: Part) -> Floats:
    return np.concatenate([_tile(passage) for passage in part.passages]).astype(float)


def _tile(passage: Passage) -> Floats:
    from nltk.tokenize import TextTilingTokenizer

    # It breaks only at blank lines, so every gap gets one.
    ends = [end - 2 for end in accumulate(len(sentence) + 2 for sentence in passage.sentences)]
    try:
        tiles = TextTilingTokenizer(stopwords=_STOP_WORDS).tokenize("\n\n".join(passage.sentences))
    except (ValueError, ZeroDivisionError):  # Too few words to compare two blocks of them.
        tiles = []
    return np.isin(ends[:-1], list(accumulate(map(len, tiles)))).astype(float)


RULES: dict[str, Callable[[Part], Floats]] = {
    "all-one": all_one,
    "quotation-rule": quotation_rule,
    "text-tiling": text_tiling,
}


def outliers(vectors: Iterable[Floats], history: int) -> Floats:
    """How far each sentence lies from those before it, against how far they lie from each other.

    `vectors` has a row a sentence for each passage. A score of 0.5 means just as far.
    """
    scores = []
    for rows in vectors:
        units = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
        for index in range(1, len(units)):
            past = units[max(0, index - history) : index]
            distance = 1 - float((past @ units[index]).mean())
            pairs = len(past) * (len(past) - 1)
            usual = float((1 - past @ past.T).sum()) / pairs if pairs else distance
            scores.append(distance / max(distance + usual, 1e-9))
    return np.array(scores)


def model_probabilities(segmenter: "Segmenter", part: Part) -> Floats:
    """The model reads each passage flat. Where it finds no gap, the probability is 0."""
    found = []
    scored = segmenter.score([Block(passage.text)] for passage in part.passages)
    for passage, document in zip(part.passages, scored, strict=True):
        (gaps,) = document.gaps
        chances = dict(zip(gaps.offsets.tolist(), probability(gaps.log_odds), strict=True))
        found += [chances.get(gap, 0.0) for gap in passage.gaps]
    return np.array(found)


def tuned(system: Callable[[Part], Floats], gap_set: GapSet, drop: bool) -> Prediction:
    """Chooses a threshold on dev. With `drop`, there are no breaks before quotation marks."""
    dev, test = gap_set.dev, gap_set.test
    on_dev = system(dev) * ~(dev.before_quote & drop)
    merit, threshold = best_threshold(dev, gap_set.protocol, [on_dev], "any")
    on_test = system(test) * ~(test.before_quote & drop)
    return Prediction(on_test[None], threshold, dev_f1=merit)
