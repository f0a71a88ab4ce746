import pytest
import tiny

from alinea import InputError, Segmenter
from alinea import adapt as adapting
from alinea.cli.main import main
from alinea.corpus import Sample
from alinea.decode import Calibration
from alinea.evaluation.calibration import Trial
from alinea.evaluation.cases import present
from alinea.manner import fit_manner


def only_at_later(paragraphs):
    """A writer who, unlike the model's, runs on through "Meanwhile"."""
    return " ".join(paragraphs).replace(" Later", "\nLater").split("\n")


def test_fine_tuning_learns_a_writers_manner(train, tmp_path, monkeypatch):
    monkeypatch.setattr("alinea.training.tuning._FUNNEL_RATE", 2e-3)
    chapters = map(only_at_later, tiny.documents(12, seed=5, paragraphs=40))
    samples = [Sample(str(index), chapter) for index, chapter in enumerate(chapters)]
    result = adapting.adapt(samples, tmp_path / "mine", train("student"))
    assert result.method == "fine-tuning"
    assert result.after.f1 > result.before.f1 + 0.2
    unseen = only_at_later(tiny.documents(1, seed=6)[0])
    found = Segmenter(tmp_path / "mine").split(" ".join(unseen), language="en")
    assert [paragraph.text for paragraph in found] == unseen


def test_a_model_that_gains_nothing_is_handed_back_unchanged(train, tmp_path, capsys):
    pages, out, base = tmp_path / "pages.txt", tmp_path / "mine", train("student")
    pages.write_text("\n\n".join(tiny.documents(1, paragraphs=30)[0]))
    assert main(["adapt", str(pages), "-o", str(out), "--model", str(base)]) == 0
    assert "before  F1 1.000" in (printed := capsys.readouterr().out)
    assert "holds the model unchanged" in printed
    assert (out / "weights.bin").read_bytes() == (base / "weights.bin").read_bytes()


def test_a_few_pages_move_the_threshold(tmp_path, wall):
    one_a_sentence = wall.replace(". ", ".\n").split("\n")
    result = adapting.adapt([Sample("pages", one_a_sentence)], tmp_path / "mine")
    assert result.method == "thresholds and length prior"
    assert len(Segmenter(tmp_path / "mine").split(wall)) > len(Segmenter().split(wall))


def test_too_little_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="at least 16 paragraphs"):
        adapting.adapt([Sample("x", ["One.", "Two."])], tmp_path / "mine")
    assert not any(tmp_path.iterdir())


def test_a_habit_around_speech_leaves_the_narrative_alone(wall):
    speech = ["“Go home.”", "“I will not.”", "“Then stay.”"]
    pages = [part for p in Segmenter().split(wall) for part in (p.text, " ".join(speech * 2))]
    cases = [present(Sample("pages", pages))]
    usual = Calibration()
    narrative, _, _, between_speeches = fit_manner(usual, Trial(Segmenter(), cases)).thresholds
    assert between_speeches > usual.threshold + 0.3
    assert narrative < usual.threshold + 0.1
