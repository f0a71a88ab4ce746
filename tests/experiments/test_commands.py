import json
from dataclasses import replace

import numpy as np
import pytest
from tiny import write_corpus

from alinea.cli.main import main
from alinea.errors import InputError
from alinea.experiments import tables
from alinea.experiments.experiment import Experiment
from alinea.experiments.measures import Prediction
from alinea.experiments.plan import read_plan
from alinea.experiments.runs import Outcome, Runner
from alinea.experiments.sets import Part, Passage
from alinea.experiments.tasks import SentenceWindows
from alinea.training import loop

HEAD = """name = "mine"
{top}
[sets.own]
train = "train.jsonl"
dev = "dev.jsonl"
test = "test.jsonl"
[defaults]
encoder = {encoder}
length = 64
segments = true
schedule = {{ batch = 16, rate = 1e-2 }}
"""
SYSTEMS = """
[systems.ones]
method = "all-one"
[systems.pair]
loss = "focal"
gamma = [0, 1]
epochs = [1, 6]
frozen = 1
[systems.moved]
loss = "focal"
gamma = [1]
epochs = [1, 6]
frozen = 1
threshold = "moved"
[systems.long]
method = "long-window"
epochs = [30]
check = 10
patience = 2
"""


@pytest.fixture
def write_recipe(tmp_path, encoder, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, (part, count) in enumerate({"train": 10, "dev": 2, "test": 3}.items()):
        write_corpus(tmp_path / f"{part}.jsonl", count, seed)

    def write(systems, top=""):
        path = tmp_path / "mine.toml"
        path.write_text(HEAD.format(top=top, encoder=json.dumps(encoder)) + systems, "utf-8")
        return path

    return write


def test_an_experiment_learns_skips_what_is_done_and_can_be_compared(
    write_recipe, tmp_path, capsys
):
    recipe, out = (
        str(write_recipe(SYSTEMS, 'contests = [["pair", "long"]]')),
        tmp_path / "runs/mine",
    )
    assert main(["experiment", recipe, "--no-training"]) == 0
    assert "| pair | not run |" in capsys.readouterr().out

    assert main(["experiment", recipe]) == 0
    assert "run 3 of 3" in capsys.readouterr().err  # "moved" shares a run with "pair".
    written = (out / "mine.json").read_text("utf-8")
    rows = json.loads(written)["own"]["rows"]
    assert set(rows["pair"]["chosen"]) == {"gamma", "epochs"}
    assert min(rows[name]["scores"]["narrative_f1"][0] for name in ("pair", "moved", "long")) > 0.9
    assert {path.name for path in out.glob("*.png")} == {
        "mine-own-curves.png",
        "mine-own-text-1.png",
    }
    assert "right: pair, long" in (out / "own/cases-1.md").read_text("utf-8")

    assert main(["experiment", recipe]) == 0
    assert "run 1" not in capsys.readouterr().err
    assert (out / "mine.json").read_text("utf-8") == written

    kept = [str(out / "own" / f"{name}.npz") for name in ("pair", "long")]
    assert main(["compare", *kept, "fast", "--set", ".", "--json"]) == 0
    (compared,) = json.loads(capsys.readouterr().out).values()
    assert compared["rows"]["pair"]["scores"] == rows["pair"]["scores"]
    assert list(compared["contests"][0]["wins"]) == ["pair", "long", "fast"]

    write_corpus(tmp_path / "test.jsonl", 3, seed=9)
    assert main(["compare", *kept, "--set", str(out / "own/set")]) == 0
    assert main(["compare", *kept, "--set", "."]) == 1
    assert "another test set" in capsys.readouterr().err


def test_an_interrupted_run_ends_as_an_unbroken_one(write_recipe, tmp_path, monkeypatch):
    plan = read_plan(write_recipe("[systems.pair]\ncheck = 4\npatience = 9\nschedule.batch = 32"))
    whole, broken = (Experiment(plan, tmp_path, tmp_path / name) for name in "ab")
    whole.train(print)
    forward, steps = SentenceWindows.forward, []

    def interrupted_once(self, step, progress):
        steps.append(step)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return forward(self, step, progress)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(SentenceWindows, "forward", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        broken.train(print)
    broken.train(print)
    assert steps[6:8] == [6, 6]
    ours, theirs = (e.entries[0].runner.predict(plan.systems["pair"]) for e in (whole, broken))
    assert np.array_equal(ours.probabilities, theirs.probabilities)
    assert np.array_equal(ours.curve.f1, theirs.curve.f1)


def test_the_grid_is_chosen_on_dev_and_not_on_test(write_recipe, tmp_path, monkeypatch):
    plan = read_plan(write_recipe('[systems.x]\nloss = "focal"\ngamma = [1, 2]\nepochs = [1, 3]'))
    runner = Experiment(plan, tmp_path, tmp_path).entries[0].runner
    dev, test = runner.gap_set.dev.labels, runner.gap_set.test.labels

    def outcome(self, run):
        best = run.schedule.loss.gamma == 2
        on_dev, on_test = np.stack([~dev, dev & best]), np.stack([test, test ^ best])
        return Outcome(np.array([1, 3]), on_dev, on_dev, on_test)

    monkeypatch.setattr(Runner, "_outcome", outcome)
    prediction = runner.predict(plan.systems["x"])
    assert (prediction.chosen, prediction.dev_f1) == ({"gamma": 2, "epochs": 3}, 1)
    assert np.array_equal(prediction.breaks, [~test])


def test_patience_ends_a_run_that_gains_nothing(write_recipe, tmp_path):
    system = "[systems.pair]\nepochs = [9]\ncheck = 1\npatience = 2\nschedule.rate = 1e-20"
    plan = read_plan(write_recipe(system))
    experiment = Experiment(plan, tmp_path, tmp_path)
    experiment.train(print)
    assert len(experiment.entries[0].runner.predict(plan.systems["pair"]).curve.epochs) == 3


def test_a_models_breaks_before_dialogue_are_dropped_for_every_row(tmp_path, capsys):
    record = {"paragraphs": ["He sat down.", "“Who is it?”", "“Only me.”", "The door opened."]}
    for part in ("dev", "test"):
        (tmp_path / f"{part}.jsonl").write_text(json.dumps(record), "utf-8")
    (tmp_path / "protocol.toml").write_text("dialogue_breaks = false", "utf-8")
    assert main(["compare", "fast", "--set", str(tmp_path), "--cases"]) == 0
    printed = capsys.readouterr().out
    assert "| all one | 1.000 |" in printed and "are dropped" in printed


def test_quoted_sentences_stay_text():
    part = Part([Passage("a", "a", ["A | <b>.", "*B*."], [True])])
    assert r"| A \| \<b\>. | \*B\*. |" in tables.cases(part, {"x": Prediction(np.ones((1, 1)))})


def test_thinning_may_not_cost_a_fold(write_recipe, tmp_path):
    plan = read_plan(write_recipe("[systems.x]"))
    thinned = replace(plan.sets["own"], train_gaps=1, folds=True)
    with pytest.raises(InputError, match="nothing of the source"):
        Experiment(replace(plan, sets={"own": thinned}), tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("top", "system", "cause"),
    [
        ("", 'layout = "[CLS] s s"', "one [CLS] or [SEP] with a *"),
        ("", 'loss = "hinge"', "systems.x.loss"),
        ("", "auxiliary = [0.1]", "an auxiliary loss needs"),
        ("", "schedule.steps = 5", "not in its schedule"),
        ("", 'sets = ["other"]', "no set other"),
        ("", "frozen = 2", "has only 2 layers"),
        ("", "layers = 3", "has only 2 layers"),
        ("", "layers = 1\nfrozen = 1", "frozen must be less than layers"),
        ("", 'method = "bilstm"\nvectors = "gone.bin"', "gone.bin: no such data"),
        ("", 'method = "bilstm"\nvectors = "dev.jsonl"', "not word2vec"),
        ('contests = [["x", "y"]]', "", "no system y"),
        ('extends = "mine.toml"', "", "extends itself"),
    ],
)
def test_a_bad_recipe_gets_one_line(write_recipe, capsys, top, system, cause):
    assert main(["experiment", str(write_recipe(f"[systems.x]\n{system}", top))]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]
