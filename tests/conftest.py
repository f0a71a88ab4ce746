import os
from pathlib import Path

import pytest

# The test encoders are so small that more threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def wall():
    return (Path(__file__).parents[1] / "examples" / "wall.txt").read_text("utf-8").strip()
