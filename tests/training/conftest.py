import pytest
import tiny

from alinea.cli.main import main

TEACHER = """
name = "teacher"
encoder = "encoder"
window = 64
margin = 8
train = [{ path = "train.jsonl" }, { path = "train.jsonl", weight = 0.1, unpunctuated = true }]
dev = [{ path = "dev.jsonl" }]
credits = "Made-up sentences."

[schedule]
steps = 120
rate = 3e-3
"""
STUDENT = """
name = "student"
window = 64
margin = 8

[student]
teacher = "teacher.toml"

[student.shape]
width = 32
feed_forward = 64
heads = 2
embedding = 16
lower = 2
pooled = 1
upper = 1
block = 16

[schedule]
steps = 120
rate = 5e-3
masking = 0.02
"""


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """A folder with an encoder, data and three recipes."""
    folder = tmp_path_factory.mktemp("workshop")
    tiny.write_encoder(folder / "encoder", width=64)
    tiny.write_corpus(folder / "train.jsonl", 60)
    tiny.write_corpus(folder / "dev.jsonl", 5, seed=1)
    (folder / "teacher.toml").write_text(TEACHER)
    (folder / "marked.toml").write_text(
        TEACHER.replace("window", "markers = true\nquantisation = 'tokens'\nwindow")
    )
    (folder / "student.toml").write_text(STUDENT)
    return folder


@pytest.fixture(scope="session")
def train(workshop):
    """Runs `alinea train` on a recipe of the workshop, once, and gives the model's folder."""

    def run(name, *more):
        out = workshop / "runs" / name
        if not out.exists():
            recipe, runs = workshop / f"{name}.toml", workshop / "runs"
            assert main(["train", str(recipe), "--runs", str(runs), "-o", str(out), *more]) == 0
        return out

    return run
