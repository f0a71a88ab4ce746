"""Scores finished models, or an experiment's kept predictions, under a set's protocol."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from alinea.experiments.baselines import RULES, model_probabilities, tuned
from alinea.experiments.measures import Prediction, read_prediction
from alinea.experiments.results import Predictions, SetResult, summarise
from alinea.experiments.sets import GapSet
from alinea.segmenter import Segmenter

_KEPT = ".npz"
_BESIDE = {"quotation-mark rule": RULES["quotation-rule"], "all one": RULES["all-one"]}


def compare(
    systems: Sequence[str], gap_set: GapSet, threads: int | None = None
) -> tuple[SetResult, Predictions]:
    """The result, with two baselines added, and the systems' own predictions.

    A general model breaks before dialogue. Where the protocol counts that as no break, such
    breaks are dropped, and for every system in the table alike.
    """
    test = gap_set.test
    drop = not gap_set.protocol.dialogue_breaks and not all(s.endswith(_KEPT) for s in systems)

    def predict(system: str) -> Prediction:
        if system.endswith(_KEPT):
            return read_prediction(Path(system), test)
        return tuned(
            partial(model_probabilities, Segmenter(system, threads=threads)), gap_set, drop
        )

    short = {system: Path(system).name.removesuffix(_KEPT) for system in systems}
    distinct = len({*short.values(), *_BESIDE}) == len(short) + len(_BESIDE)
    own = {name if distinct else system: predict(system) for system, name in short.items()}
    rules = {name: Prediction(rule(test)[None]) for name, rule in _BESIDE.items()}
    everything = {
        name: replace(found, probabilities=found.probabilities * ~(test.before_quote & drop))
        for name, found in (own | rules).items()
    }
    result = summarise(gap_set, everything, [list(own)] if len(own) > 1 else [])
    return replace(result, dropped=drop), {name: everything[name] for name in own}
