"""A model that ships without its base. A folder stands in for the hub."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny

from alinea import ModelError, Segmenter
from alinea.models import delta
from alinea.training import export

TEXT = " ".join(tiny.documents(1, seed=3)[0])


@pytest.fixture
def hub(workshop, tmp_path, monkeypatch):
    """The base's file, and the list of its downloads."""
    base, downloads = tmp_path / "model.safetensors", []
    shutil.copy(workshop / "encoder" / base.name, base)

    def download(*_, **__):
        downloads.append(base.stat())
        return base

    monkeypatch.setattr(export, "hf_hub_download", lambda *_: base)
    monkeypatch.setattr(delta, "hf_hub_download", download)
    monkeypatch.setenv("ALINEA_CACHE", str(tmp_path / "cache"))
    return base, downloads


@pytest.fixture
def model(workshop, train, hub, tmp_path):
    recipe = (workshop / "teacher.toml").read_text().replace("window", "lora_rank = 4\nwindow")
    for name in ("low-rank", "merged"):
        (workshop / f"{name}.toml").write_text(recipe)
    folder = train("low-rank", "--delta")
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    hub[1].clear()
    return folder


def chances(folder):
    return [gap.probability for gap in Segmenter(folder).gaps(TEXT, language="en")]


def test_it_scores_as_the_merged_model_and_then_works_offline(model, train, hub):
    assert not (model / "weights.bin").exists()
    first = chances(model)
    assert first == pytest.approx(chances(train("merged")), abs=0.05)
    hub[0].unlink()
    assert chances(model) == first


def test_started_twice_it_builds_once(model, hub):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(chances, [model, model])
    assert first == second
    assert len(hub[1]) == 1


def test_an_interrupted_build_is_done_again(model, monkeypatch):
    def interrupted(path, *_):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(delta, "write_weights", interrupted)
        Segmenter(model)
    assert max(chances(model)) > 0.5


def test_another_base_is_refused(model, hub):
    hub[0].write_bytes(hub[0].read_bytes()[:-1] + b"?")
    with pytest.raises(ModelError, match="that this model was tuned on"):
        Segmenter(model)


def test_no_network_gets_a_clear_line(model, hub):
    hub[0].unlink()
    with pytest.raises(ModelError, match="first use downloads"):
        Segmenter(model)
