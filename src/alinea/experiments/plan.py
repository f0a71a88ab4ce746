"""An experiment's recipe: its sets, its systems with their grids, and the claims to test."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from alinea.errors import InputError
from alinea.experiments.baselines import RULES
from alinea.experiments.sets import Protocol
from alinea.models.folder import digest
from alinea.models.locate import locate
from alinea.training.recipe import Loss, LossName, Schedule, Strict, checked, read_toml
from alinea.windows import Layout

_Grid = Annotated[tuple[NonNegativeFloat, ...], Field(min_length=1)]
_Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


def _layout(pattern: str) -> str:
    Layout.parse(pattern)
    return pattern


@dataclass(frozen=True)
class System(Strict):
    method: Literal[
        "sentences", "long-window", "bilstm", "outlier", "all-one", "quotation-rule", "text-tiling"
    ] = "sentences"
    encoder: str = ""
    """A hub id, or a folder relative to the recipe."""
    start: str = ""
    """In place of an encoder: a model, or a training recipe, whose network is tuned."""
    layers: PositiveInt | None = None
    """Keep only the encoder's first layers."""
    frozen: NonNegativeInt = 0
    """The lower layers that are not trained."""
    layout: Annotated[str, AfterValidator(_layout)] = "[CLS]* s [SEP] s [SEP]"
    segments: bool = False
    """Whether the tokens after the first separator are marked as BERT's second segment."""
    length: Annotated[int, Field(ge=32)] = 256
    """The most tokens in a window."""
    context: PositiveInt = 32
    """Sentences that the BiLSTM reads at once, or that an outlier is compared with."""
    vectors: str = ""
    """The BiLSTM's word2vec file, in the data folder. Without one, the encoder's embeddings."""
    hidden: PositiveInt = 256
    """The BiLSTM's units in each direction."""
    loss: LossName = "cross-entropy"
    gamma: _Grid = (2.0,)
    auxiliary: _Grid = (0.0,)
    epochs: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (1,)
    tokens: PositiveInt | None = None
    """About the most tokens that an epoch reads, in windows spread evenly over the set."""
    check: PositiveInt = 500
    """Steps between the points of the learning curve."""
    patience: PositiveInt | None = None
    """Stop after so many checks without a gain on dev, and keep the best weights."""
    threshold: Literal["half", "moved", "any"] = "half"
    seeds: PositiveInt = 1
    schedule: Schedule = field(default_factory=Schedule)
    sets: tuple[str, ...] = ()
    """Only these sets, if any are named."""
    published: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def trained(self) -> bool:
        return self.method != "outlier" and self.method not in RULES

    @property
    def starts_from_recipe(self) -> bool:
        return self.start.endswith(".toml")

    @property
    def start_digest(self) -> str:
        """A model may change under its name, and what was computed from it is then stale."""
        return digest(locate(self.start)) if self.start and not self.starts_from_recipe else ""

    def grid(self) -> Iterator[tuple[dict[str, float], list["System"]]]:
        """Each point's values, and its run for each seed.

        A run holds only what training depends on, so systems share the runs that they agree on.
        """
        gammas = self.gamma if self.loss in ("focal", "anchor") else (None,)
        plain = replace(self, gamma=(), threshold="half", seeds=1, sets=(), published={})
        for gamma, rate in product(gammas, self.auxiliary):
            schedule = replace(self.schedule, loss=Loss(self.loss, gamma or 0.0))
            seeds = (replace(schedule, seed=schedule.seed + seed) for seed in range(self.seeds))
            values = {} if gamma is None else {"gamma": gamma}
            values |= {"auxiliary": rate} if any(self.auxiliary) else {}
            yield values, [replace(plain, auxiliary=(rate,), schedule=seeded) for seeded in seeds]


@dataclass(frozen=True)
class Data(Strict):
    """Paths are relative to the data folder."""

    books: str = ""
    """The files from which the papers' set of this name is built."""
    train: str = ""
    dev: str = ""
    test: str = ""
    protocol: Protocol = field(default_factory=Protocol)
    train_gaps: PositiveInt | None = None
    dev_gaps: PositiveInt | None = None
    test_gaps: PositiveInt | None = None
    folds: bool = False
    """Cross-validate by work."""


@dataclass(frozen=True)
class Claim(Strict):
    better: str
    worse: str
    sets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan(Strict):
    name: _Name
    sets: Annotated[dict[_Name, Data], Field(min_length=1)]
    systems: Annotated[dict[str, System], Field(min_length=1)]
    contests: tuple[tuple[str, ...], ...] = ()
    """Groups of systems, for win and lose counts, example cases and plots."""
    claims: tuple[Claim, ...] = ()


def read_plan(path: Path) -> Plan:
    values = _inherited(path, ())
    defaults, systems = values.pop("defaults", {}), values.get("systems")
    if isinstance(systems, dict):
        values["systems"] = {name: _merged(defaults, own) for name, own in systems.items()}
    plan = checked(Plan, values, path)
    for problem in _problems(plan):
        raise InputError(f"{path}: {problem}")
    located = {name: _located(system, path.parent) for name, system in plan.systems.items()}
    return replace(plan, systems=located)


def _located(system: System, folder: Path) -> System:
    if system.starts_from_recipe or (system.start and (folder / system.start).is_dir()):
        return replace(system, start=str((folder / system.start).resolve()))
    if system.encoder and (folder / system.encoder).is_dir():
        return replace(system, encoder=str((folder / system.encoder).resolve()))
    return system


def _problems(plan: Plan) -> Iterator[str]:
    named = [name for contest in plan.contests for name in contest]
    named += [name for claim in plan.claims for name in (claim.better, claim.worse)]
    yield from (f"there is no system {name}" for name in named if name not in plan.systems)
    limits = [*(s.sets for s in plan.systems.values()), *(claim.sets for claim in plan.claims)]
    yield from (f"there is no set {n}" for names in limits for n in names if n not in plan.sets)
    for name, data in plan.sets.items():
        if not (data.books or (data.train and data.dev and data.test)):
            yield f"{name}: give books, or train, dev and test"
    for name, system in plan.systems.items():
        layout = Layout.parse(system.layout)
        if system.method not in RULES and not (system.encoder or system.vectors or system.start):
            yield f"{name}: give an encoder"
        if system.start and (system.method != "long-window" or system.encoder or system.layers):
            yield f"{name}: start is for the long window, in place of encoder and layers"
        if system.starts_from_recipe and system.frozen:
            yield f"{name}: to freeze layers, start from a model and not from a recipe"
        if system.layers and system.frozen >= system.layers:
            yield f"{name}: frozen must be less than layers"
        if any(system.auxiliary) and (system.method != "sentences" or len(layout.readings) == 1):
            yield f"{name}: an auxiliary loss needs a layout with a [SEP] at another gap"
        if system.length < 2 * len(layout.parts):
            yield f"{name}: the length is too short for the layout"
        schedule = system.schedule
        if schedule.minutes or schedule.steps != Schedule().steps or schedule.loss != Loss():
            yield f"{name}: set loss and epochs in the system and not in its schedule"


def _inherited(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    """A recipe's values, laid over those of the recipe that it `extends`."""
    if path.resolve() in children:
        raise InputError(f"{path}: extends itself")
    values = read_toml(path)
    if "extends" in values:
        parent = path.parent / str(values.pop("extends"))
        values = _merged(_inherited(parent, (*children, path.resolve())), values)
    return values


def _merged(below: Any, above: Any) -> Any:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merged(below.get(key), value) for key, value in above.items()}
    return above
