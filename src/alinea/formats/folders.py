"""The files of a folder tree."""

import os
from pathlib import Path

# Word keeps a lock file, ~$name.docx, beside a document that is open.
_HIDDEN = (".", "~$")


def walk(root: Path) -> list[Path]:
    """All that is not hidden, sorted. A folder is listed only if it is a link or cannot be read."""
    found: list[Path] = []
    tree = os.walk(root, onerror=lambda error: found.append(Path(error.filename)))
    for parent, folders, files in tree:
        folders[:] = (name for name in folders if not name.startswith(_HIDDEN))
        found += (Path(parent, name) for name in files if not name.startswith(_HIDDEN))
        found += (path for name in folders if (path := Path(parent, name)).is_symlink())
    return sorted(found)
