"""The model folder: weights, tokenizer, model.json and a model card."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from alinea.decode import Calibration
from alinea.errors import ModelError
from alinea.windows import WindowSettings

FORMAT_VERSION = 2
INFO, TOKENIZER, CARD = "model.json", "tokenizer.json", "README.md"
GRAPH, LAYOUT, WEIGHTS, DELTA = "model.onnx", "weights.json", "weights.bin", "delta.safetensors"
OWN_FILES = {INFO, TOKENIZER, CARD, GRAPH, LAYOUT, WEIGHTS, DELTA}


@dataclass(frozen=True)
class ModelInfo:
    name: str
    languages: tuple[str, ...]
    windows: WindowSettings
    calibration: Calibration
    share_of_fast: float = 0.0
    """How much of the log-odds at a word gap is that of the bundled English model."""


def read_info(folder: Path) -> ModelInfo:
    try:
        stored = json.loads((folder / INFO).read_bytes())
        if (version := stored["format_version"]) > FORMAT_VERSION:
            raise ModelError(f"{folder}: model format {version} needs a newer Alinea")
        calibration = Calibration(**stored["calibration"])
        return ModelInfo(
            stored["name"],
            tuple(stored["languages"]),
            WindowSettings(**stored["windows"]),
            replace(calibration, dialogue_thresholds=tuple(calibration.dialogue_thresholds)),
            float(stored.get("share_of_fast", 0)),
        )
    except FileNotFoundError:
        raise ModelError(f"{folder}: not a model folder, as it has no {INFO}") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / INFO}: cannot be read: {error!r}") from error


def write_info(folder: Path, info: ModelInfo) -> None:
    stored = {"format_version": FORMAT_VERSION, **asdict(info)}
    (folder / INFO).write_text(json.dumps(stored, indent=2) + "\n", "utf-8")


def digest(folder: Path) -> str:
    """Differs between any two models that score a text differently."""
    info = read_info(folder)
    found = hashlib.sha256(repr((info.windows, info.share_of_fast)).encode())
    for name in sorted(OWN_FILES - {INFO, CARD}):
        if (folder / name).exists():
            found.update((folder / name).read_bytes())
    return found.hexdigest()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A new folder that takes the place of `target` only once it is whole."""
    target = target.resolve()
    others = {path.name for path in target.glob("*")} - OWN_FILES
    if target.is_file() or others or (any(target.glob("*")) and not (target / INFO).exists()):
        raise ModelError(f"{target}: holds something other than a model; give a new folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}-") as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        yield new
        if target.exists():
            target.rename(Path(scratch, "old"))
        new.rename(target)
