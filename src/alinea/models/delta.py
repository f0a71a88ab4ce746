"""Builds a model that ships only what was trained, from its public base, in the user's cache."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.numpy import load_file

from alinea.errors import ModelError
from alinea.models.folder import DELTA, GRAPH, LAYOUT, WEIGHTS
from alinea.models.weights import ENCODER_PREFIX, Array, Base, read_layout, write_weights

BASE_FILE = "model.safetensors"


def built(folder: Path, cache: Path) -> Path:
    """The folder in the cache that holds this model's graph and whole weights."""
    digests = "".join(sha256(folder / name) for name in (GRAPH, LAYOUT, DELTA))
    target = cache / "built" / hashlib.sha256(digests.encode()).hexdigest()[:16]
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():  # Another process may have built it while we waited.
                # Only the rename makes it count, so an interrupted build is simply done again.
                partial = target.with_suffix(".partial")
                partial.mkdir(exist_ok=True)
                _build(folder, partial)
                partial.rename(target)
    return target


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _build(folder: Path, target: Path) -> None:
    layout, delta = read_layout(folder), load_file(folder / DELTA)
    base = layout.base
    if base is None:
        raise ModelError(f"{folder / LAYOUT}: names no base for {DELTA}")
    with safe_open(_download(base), "numpy") as public:
        names = set(public.keys())

        def tensors(name: str) -> Array | None:
            theirs = base.prefix + name.removeprefix(ENCODER_PREFIX)
            return delta.get(name, public.get_tensor(theirs) if theirs in names else None)

        write_weights(target / WEIGHTS, layout.slots, tensors)
    shutil.copyfile(folder / GRAPH, target / GRAPH)


def _download(base: Base) -> Path:
    try:
        path = Path(hf_hub_download(base.repository, BASE_FILE, revision=base.revision))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        raise ModelError(
            f"this model's first use downloads {base.repository} from the Hugging Face hub, and"
            f" that failed ({type(error).__name__}); try again online, or use the model fast"
        ) from error
    if sha256(path) != base.sha256:
        raise ModelError(
            f"{path.resolve()}: not the {base.repository} that this model was tuned on;"
            " delete the file to download it again"
        )
    return path
