"""A recipe: the TOML file that says what to train, on what, and for how long."""

import tomllib
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic import TypeAdapter as Checked
from pydantic import ValidationError as CheckError

from alinea.errors import InputError

_Settings = TypeVar("_Settings")
_Share = Annotated[float, Field(ge=0, lt=1)]

LossName = Literal["cross-entropy", "weighted", "focal", "dice", "anchor"]


class Strict:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Source(Strict):
    path: str
    """A file, a folder or a pattern, relative to the data folder."""
    weight: PositiveFloat | None = None
    """Its share of the training windows. Without one, its share of the tokens."""
    keep: PositiveFloat = 1.0
    """The share of its documents to use."""
    unpunctuated: bool = False
    taught: Annotated[float, Field(ge=0, le=1)] = 0.0
    """How much of its target is the tutor's probability; the rest is the writer's choice."""

    def files(self, folder: Path) -> list[Path]:
        exact = folder / self.path
        names = [self.path] if exact.exists() else glob(self.path, root_dir=folder)  # noqa: PTH207
        if not names:
            raise InputError(f"{exact}: no such data; give the folder that holds it with --data")
        return [folder / name for name in sorted(names)]


@dataclass(frozen=True)
class Loss(Strict):
    name: LossName = "cross-entropy"
    gamma: NonNegativeFloat = 2.0
    """The exponent of the focal and the anchor loss."""


@dataclass(frozen=True)
class Adam(Strict):
    betas: tuple[_Share, _Share] = (0.9, 0.98)
    warm_up: _Share = 0.04
    """The share of the schedule in which the rate rises."""
    decay: bool = True
    """Whether the rate then falls to 0, or stays."""


@dataclass(frozen=True)
class Schedule(Strict):
    steps: PositiveInt = 1000
    minutes: PositiveFloat | None = None
    """Where the steps would take longer than this, the schedule is pressed into it."""
    batch: PositiveInt = 8
    rate: PositiveFloat = 1e-4
    weight_decay: NonNegativeFloat = 0.01
    masking: NonNegativeFloat = 0.0
    """The mean share of tokens hidden from the model."""
    seed: NonNegativeInt = 0
    loss: Loss = Loss()
    adam: Adam = Adam()


@dataclass(frozen=True)
class Shape(Strict):
    """The shape of a `Funnel` encoder."""

    width: PositiveInt = 384
    feed_forward: PositiveInt = 1536
    heads: PositiveInt = 6
    embedding: PositiveInt = 192
    lower: NonNegativeInt = 4
    pooled: NonNegativeInt = 8
    upper: NonNegativeInt = 2
    pool: PositiveInt = 4
    block: PositiveInt = 64


@dataclass(frozen=True)
class Student(Strict):
    teacher: str
    """The teacher's recipe, relative to this one. The student learns from the teacher's data."""
    shape: Shape = Shape()
    hints: NonNegativeFloat = 1.0
    """The weight, at the start, of the loss for missing the teacher's inner states."""
    labels: NonNegativeFloat = 0.25
    """How much of the target is the writer's own choice; the rest is the teacher's probability."""
    without: tuple[str, ...] = ()
    """Paths among the teacher's training sources that the student never sees."""


@dataclass(frozen=True)
class Recipe(Strict):
    name: str
    encoder: str | None = None
    """A Hugging Face encoder: a hub id, or a folder relative to the recipe."""
    start: str | None = None
    """A model to train further: a bundled one's name, or a folder relative to the recipe."""
    student: Student | None = None
    tutor: str | None = None
    """A model, named like `start`, for the sources that are `taught`."""
    layers: PositiveInt | None = None
    """Keep only the encoder's first layers."""
    feed_forward: PositiveInt | None = None
    """Keep only so many of each layer's feed-forward units."""
    frozen_embeddings: bool = False
    frozen_layers: NonNegativeInt = 0
    """The lower layers that are not trained. They leave the embeddings frozen too."""
    dropout: bool = True
    quantisation: Literal["blocks", "tokens", "columns"] = "blocks"
    """The states get a scale a block, a token, or a window. A student always takes the last."""
    coarse_embeddings: bool = False
    """Store the token embeddings in 4 bits, not 6."""
    lora_rank: PositiveInt | None = None
    vocabulary: PositiveInt | None = None
    """Prune a Unigram vocabulary to this many tokens."""
    languages: tuple[str, ...] = ("en",)
    markers: bool = False
    """Put the encoder's mask token at each sentence gap."""
    share_of_fast: _Share = 0.0
    """The say that `fast` has at word gaps, once the model is in use."""
    window: PositiveInt = 512
    margin: NonNegativeInt = 64
    schedule: Schedule = Schedule()
    train: tuple[Source, ...] = ()
    dev: tuple[Source, ...] = ()
    credits: str = ""
    """Markdown for the model card: where the data came from, and under which licences."""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a TOML recipe: {error}") from error


def checked(kind: type[_Settings], values: dict[str, Any], where: object) -> _Settings:
    try:
        return Checked(kind).validate_python(values)
    except CheckError as error:
        first = error.errors()[0]
        raise InputError(f"{where}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def read_recipe(path: Path) -> Recipe:
    recipe = checked(Recipe, read_toml(path), path)
    if sum(map(bool, (recipe.encoder, recipe.start, recipe.student))) != 1:
        raise InputError(f"{path}: give one of encoder, start and [student]")
    for key in ("layers", "feed_forward", "markers", "vocabulary"):
        if getattr(recipe, key) and not recipe.encoder:
            raise InputError(f"{path}: {key} is only for an encoder")
    if recipe.feed_forward and recipe.lora_rank:
        raise InputError(f"{path}: give feed_forward or lora_rank, not both")
    if any(source.taught for source in recipe.dev):
        raise InputError(f"{path}: a dev source cannot be taught")
    if bool(recipe.tutor) != any(source.taught for source in recipe.train):
        missing = "no source is taught" if recipe.tutor else "there is no tutor"
        raise InputError(f"{path}: a tutor and taught sources go together, and {missing}")
    if not recipe.student and not (recipe.train and recipe.dev):
        raise InputError(f"{path}: give at least one [[train]] and one [[dev]] source")
    if recipe.student and (recipe.train or recipe.dev):
        raise InputError(f"{path}: a student takes its data from the teacher's recipe")
    if recipe.window <= 2 * recipe.margin + 2:
        raise InputError(f"{path}: window must be more than twice margin")
    return recipe
