"""From a name, a path or a hub id to a model folder on this machine."""

import os
import re
from os import PathLike
from pathlib import Path

from alinea.errors import ModelError
from alinea.models.folder import DELTA, INFO, OWN_FILES

BUNDLED = Path(__file__).parent / "bundled"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def locate(model: str | PathLike[str]) -> Path:
    names = sorted(info.parent.name for info in BUNDLED.glob(f"*/{INFO}"))
    if model in names:
        return BUNDLED / model
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    # A mistyped path under a folder that exists here is not sent to the hub.
    if isinstance(model, str) and _HUB_ID.fullmatch(model) and not path.parent.is_dir():
        return _download(model)
    raise ModelError(
        f"no model {str(model)!r}; give a folder, a hub id or one of: {', '.join(names)}"
    )


def runnable(folder: Path) -> Path:
    """The folder with the model's graph and whole weights, which a delta has to build first."""
    if not (folder / DELTA).exists():
        return folder
    from alinea.models.delta import built

    return built(folder, _cache())


def _cache() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ALINEA_CACHE") or user_cache_path("alinea"))


def _download(hub_id: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    # Not the hub's own cache: ONNX Runtime refuses weights behind its symbolic links.
    folder = _cache() / "hub" / hub_id
    try:
        hf_hub_download(hub_id, INFO)  # Before gigabytes of some other kind of model.
        snapshot_download(hub_id, local_dir=folder, allow_patterns=sorted(OWN_FILES))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        raise ModelError(
            f"no model {hub_id!r}: it is no folder here, and the Hugging Face hub gave no Alinea"
            f" model of that name ({type(error).__name__})"
        ) from error
    return folder
