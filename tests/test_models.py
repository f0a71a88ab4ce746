"""Finding, opening and choosing models."""

import json
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from alinea import LanguageWarning, ModelError, OptionError, Segmenter
from alinea.blocks import Block
from alinea.language import detect
from alinea.models import runtime
from alinea.models.folder import FORMAT_VERSION, read_info, write_info
from alinea.models.locate import BUNDLED
from alinea.models.weights import read_layout
from alinea.scripts import unpunctuated

GERMAN = (
    "Am Morgen lag der Nebel so dicht über dem Fluss, dass die Fähre nicht ablegen konnte. Wir"
    " warteten im Gasthaus und tranken Kaffee. „Wie lange noch?“ fragte sie. „Bis Mittag“, sagte"
    " der Wirt. Dann ging er wieder in die Küche."
)
DUTCH = (
    "Het regende de hele ochtend en niemand wilde naar buiten. We bleven in de keuken zitten en"
    " praatten over de zomer die voorbij was. Tegen de middag werd het eindelijk droog."
)
KOREAN = "아침부터 비가 내려서 우리는 집에 있었다. 오후에는 날이 개어 강가까지 걸어갔다. " * 9
JAPANESE = (
    "朝から雨が降っていた。私は駅まで歩くのをやめて、角の停留所でバスを待った。"
    "「遅かったね」「バスが来なかったんだ」と私は言った。友人は黙って傘を差し出した。"
)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "de"),
        (JAPANESE, "ja"),
        ("まず `pip install numpy` を実行して、import numpy as np と書きます。", "ja"),
        ("実行します。" + "docker compose --file app.yaml up --detach " * 2 + "以上です。", "ja"),
        ("早上一直在下雨，我们没有出门。下午天晴了，大家都到河边去。", "zh"),
        ("Yes.", None),
        ("\0\ud800 12 ?!", None),
    ],
    ids=range(7),
)
def test_detect(text, language):
    assert detect(text).language == language


def test_japanese_is_divided_at_its_dialogue():
    found = [paragraph.text for paragraph in Segmenter().split(JAPANESE)]
    assert "".join(found) == JAPANESE
    assert "「遅かったね」" in found
    assert not any(paragraph.startswith("と") for paragraph in found)


def test_each_text_gets_the_model_for_its_language(wall):
    with warnings.catch_warnings(action="error"):
        chosen = list(Segmenter().split_many([wall, GERMAN]))
    assert chosen == [Segmenter("fast").split(wall), Segmenter("multilingual").split(GERMAN)]


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("— Tu viens ? — Non. — Pourquoi ? — Parce qu’il pleut.", "multilingual"),
        ("—¿Vienes? —No. —¿Por qué?", "multilingual"),
        ("»Kommst du?« »Nein.«", "multilingual"),
        ("“Coming?” “No.”", "fast"),
        ("We sat in the café until it closed. Then we walked home.", "fast"),
    ],
)
def test_a_short_text_gets_the_likelier_model_and_no_warning(text, model):
    with warnings.catch_warnings(action="error"):
        assert Segmenter().gaps(text) == Segmenter(model).gaps(text) != []


def test_language_overrides_detection():
    assert Segmenter().gaps(GERMAN, language="en") == Segmenter("fast").gaps(GERMAN, language="en")


def test_an_untrained_language_is_said_once():
    with pytest.warns(LanguageWarning, match="this text is in nl") as said:
        assert len(list(Segmenter().split_many([DUTCH, DUTCH]))) == 2
    assert len(said) == 1


def test_a_short_text_is_enough_to_tell_an_unknown_script():
    assert not detect(KOREAN[:45]).known_script
    assert detect("α + β = γ").known_script


def test_an_unknown_script_is_left_whole_but_for_limits():
    with pytest.warns(LanguageWarning, match="script"):
        whole, limited = Segmenter().split(KOREAN), Segmenter().split(KOREAN, max_words=12)
    assert [paragraph.text for paragraph in whole] == [KOREAN.strip()]
    assert all(p.text.endswith(".") and len(p.text.split()) <= 12 for p in limited)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("stored") / "format-1", tmp_path / "model")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_folder_of_each_format_still_opens(version):
    folder = Path(__file__).with_name("stored") / f"format-{version}"
    paragraphs = ["Later saw a boat. She kept the lamp.", "Meanwhile lost the road. It saw a door."]
    assert [p.text for p in Segmenter(folder).split(" ".join(paragraphs))] == paragraphs


def test_fast_has_its_share_at_word_gaps_only(folder, wall):
    def log_odds(model):
        ((gaps,),) = (scored.gaps for scored in Segmenter(model).score([[Block(text)]]))
        return gaps.log_odds, gaps.between_words

    text = f"It rained. She rose. {unpunctuated(wall[:900])}"
    (alone, between_words), (fast, _) = log_odds(folder), log_odds("fast")
    write_info(folder, replace(read_info(folder), share_of_fast=0.25))
    assert between_words.any() and not between_words.all()
    expected = np.where(between_words, 0.75 * alone + 0.25 * fast, alone)
    assert log_odds(folder)[0] == pytest.approx(expected, abs=0.1)


def test_a_hub_id_is_fetched_into_the_cache(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ALINEA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: None)
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download",
        lambda _, local_dir, **__: shutil.copytree(folder, local_dir),
    )
    text = "Later saw a boat. She kept the lamp."
    assert Segmenter("someone/model").gaps(text) == Segmenter(folder).gaps(text)


@pytest.mark.parametrize("name", ["model.json", "model.onnx", "weights.bin", "tokenizer.json"])
def test_a_damaged_folder_gets_one_line(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=r"^[^\n]*model[^\n]*$"):
        Segmenter(folder)


def test_a_device_that_is_not_there_is_an_error(monkeypatch):
    with pytest.raises(OptionError, match="cpu or cuda"):
        Segmenter(device="tpu")
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        Segmenter(device="cuda")


@pytest.mark.parametrize("stored", [False, True], ids=["bundled", "stored"])
def test_the_float_graph_for_a_gpu_scores_as_the_quantised_one(stored, folder, wall, monkeypatch):
    monkeypatch.setitem(runtime.PROVIDERS, "cuda", "CPUExecutionProvider")
    floats, integers = (
        [gap.probability for gap in Segmenter(folder if stored else None, device=device).gaps(wall)]
        for device in ("cuda", "cpu")
    )
    differences = np.abs(np.subtract(floats, integers))
    assert differences.mean() < 0.03 and differences.max() < 0.2
    assert floats != integers


def test_a_later_format_asks_for_a_newer_release(folder):
    (folder / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="newer Alinea"):
        Segmenter(folder)


def test_an_unknown_name_lists_the_bundled_ones():
    with pytest.raises(ModelError, match="fast, multilingual"):
        Segmenter("fastest")


@pytest.mark.parametrize("name", ["fast", "multilingual"])
def test_bundled_models_credit_their_data(name):
    assert "CC BY-SA" in (BUNDLED / name / "README.md").read_text("utf-8")


def test_accurate_ships_as_a_delta_for_english_only():
    folder = BUNDLED / "accurate"
    assert read_info(folder).languages == ("en",)
    assert read_layout(folder).base.repository == "answerdotai/ModernBERT-base"
    assert sum(path.stat().st_size for path in folder.iterdir()) < 8e6
