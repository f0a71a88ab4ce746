"""From a name, a path or a hub id to a model folder on this machine."""

import re
from os import PathLike
from pathlib import Path

from alinea.errors import ModelError
from alinea.models.folder import INFO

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


def _download(hub_id: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        hf_hub_download(hub_id, INFO)  # Before gigabytes of some other kind of model.
        return Path(snapshot_download(hub_id))
    except Exception as error:  # The hub's errors and its HTTP client's share no other base.
        raise ModelError(
            f"no model {hub_id!r}: it is no folder here, and the Hugging Face hub gave no Alinea"
            f" model of that name ({type(error).__name__})"
        ) from error
