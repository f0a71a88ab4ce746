"""The weights file: where each tensor lies in it, and in what quantised form.

The graph holds no weights. So the same graph runs a fine-tuned model, or one filled in from a
public base, and neither needs an exporter.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alinea.models.folder import LAYOUT

Array = NDArray[Any]
Tensors = Callable[[str], Array | None]
"""Looks up a tensor by its name in the torch network."""

BLOCK = 64


class Form(StrEnum):
    FLOAT = "float"
    ROWS = "rows"
    """An embedding table, with a scale for each row. 6 bits are as good as 8, and zip smaller."""
    COARSE_ROWS = "coarse rows"
    """The same with 4 bits, which zip to two thirds of that."""
    COLUMNS = "columns"
    """A linear layer, transposed, with a scale for each output. It has 7 bits, because without
    VNNI the sums of 8-bit products overflow."""
    BLOCKS = "blocks"
    """A linear layer: 8 bits, with a scale for each block of inputs. Slower than `COLUMNS`, but
    it bears the outliers in a pretrained encoder's states."""


@dataclass(frozen=True)
class Slot:
    name: str
    form: Form
    shape: tuple[int, ...]
    offset: int


@dataclass(frozen=True)
class Base:
    """The public encoder that a delta was trained on."""

    repository: str
    revision: str
    sha256: str
    prefix: str
    """What stands in its tensors' names in place of `ENCODER_PREFIX`."""


ENCODER_PREFIX = "encoder.model."


@dataclass(frozen=True)
class Layout:
    slots: list[Slot]
    architecture: dict[str, Any]
    """What it takes to build the network again in torch."""
    base: Base | None = None


def read_layout(folder: Path) -> Layout:
    stored = json.loads((folder / LAYOUT).read_bytes())
    slots = [
        Slot(s["name"], Form(s["form"]), tuple(s["shape"]), s["offset"]) for s in stored["slots"]
    ]
    return Layout(slots, stored["architecture"], stored["base"] and Base(**stored["base"]))


def write_layout(folder: Path, layout: Layout) -> None:
    (folder / LAYOUT).write_text(json.dumps(asdict(layout)) + "\n", "utf-8")


def pack(weights: Array, form: Form) -> list[Array]:
    """The arrays that stand for `weights` in the file: floats, or integers and their scales."""
    if form is Form.FLOAT:
        return [weights.astype(np.float32)]
    groups = weights.reshape(len(weights), -1, BLOCK) if form is Form.BLOCKS else weights
    largest = {Form.ROWS: 31, Form.COARSE_ROWS: 7, Form.COLUMNS: 63, Form.BLOCKS: 127}[form]
    scales = (np.abs(groups).max(-1, keepdims=True).clip(1e-12) / largest).astype(np.float32)
    integers = np.rint(groups / scales)
    if form is Form.BLOCKS:
        return [(integers + 128).astype(np.uint8), scales[..., 0]]
    if form is Form.COLUMNS:
        return [integers.T.astype(np.int8), scales[:, 0]]
    return [integers.astype(np.int8), scales]


def parts(slot: Slot) -> Iterator[tuple[int, Array]]:
    """The offset of each of a slot's arrays, and an array of its shape and type."""
    offset = slot.offset
    for array in pack(np.zeros(slot.shape, np.float32), slot.form):
        yield offset, array
        offset += array.nbytes + -array.nbytes % 4


def write_weights(path: Path, slots: list[Slot], tensors: Tensors) -> None:
    """A layer that has a low-rank delta is written with it added."""
    with path.open("wb") as file:
        for slot in slots:
            weights, layer = tensors(slot.name), slot.name.removesuffix(".weight")
            if weights is None:
                raise KeyError(slot.name)
            up, down = tensors(f"{layer}.up"), tensors(f"{layer}.down")
            if up is not None and down is not None:
                weights = weights + up.astype(np.float32) @ down.astype(np.float32)
            file.seek(slot.offset)
            for array in pack(weights, slot.form):
                file.write(array.tobytes() + bytes(-array.nbytes % 4))


def read_weights(path: Path, slots: list[Slot]) -> dict[str, Array]:
    """Every tensor as floats again, but for what quantising lost."""
    tensors = {}
    for slot in slots:
        values, *scales = (
            np.fromfile(path, like.dtype, like.size, offset=offset).reshape(like.shape)
            for offset, like in parts(slot)
        )
        if slot.form is Form.BLOCKS:
            values = (values.astype(np.float32) - 128) * scales[0][..., None]
        elif slot.form is Form.COLUMNS:
            values = (values * scales[0]).T
        elif scales:
            values = values * scales[0]
        tensors[slot.name] = np.ascontiguousarray(values).reshape(slot.shape)
    return tensors
