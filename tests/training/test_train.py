import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
import tiny
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from alinea import Segmenter
from alinea.cli.main import main
from alinea.corpus import Sample
from alinea.models.runtime import Model
from alinea.training import loop, vocabulary
from alinea.training.augment import british, present
from alinea.training.objective import Objective
from alinea.training.recipe import Recipe, read_recipe
from alinea.training.run import Run
from alinea.training.stream import BREAK, CERTAIN, TARGET
from alinea.training.trainee import from_folder
from alinea.windows import frame

RECIPES = Path(__file__).parents[2] / "recipes"


@pytest.mark.parametrize("name", ["teacher", "student"])
def test_a_trained_model_finds_the_breaks_of_new_text(train, name):
    (paragraphs,) = tiny.documents(1, seed=7, paragraphs=20)
    found = Segmenter(train(name)).split(" ".join(paragraphs), language="en")
    assert [paragraph.text for paragraph in found] == paragraphs
    assert "Made-up sentences." in (train(name) / "README.md").read_text()


@pytest.mark.parametrize("name", ["teacher", "marked", "student"])
@pytest.mark.parametrize("length", [5, 30, 62])
def test_the_quantised_graph_agrees_with_torch(train, workshop, name, length):
    model = Model(train(name))
    run = Run(workshop / f"{name}.toml", workshop, workshop / "runs")
    ids = frame(run.stream.rows[None, :length, 0], model.info.windows)
    positions = np.arange(2, length)
    for network in (run.trained().network, from_folder(run.recipe, train(name)).network):
        expected = network.cpu().eval()(torch.tensor(ids), torch.tensor(positions)).detach()
        assert np.abs(model.score(ids, positions) - expected.numpy()).mean() < 0.15


def test_coarse_embeddings_keep_fifteen_levels_and_the_breaks(train, workshop):
    (workshop / "coarse.toml").write_text(
        f"name = 'coarse'\nstart = '{train('student')}'\ncoarse_embeddings = true\n"
        "window = 64\nmargin = 8\nschedule.steps = 1\n"
        "train = [{ path = 'dev.jsonl' }]\ndev = [{ path = 'dev.jsonl' }]"
    )
    table = from_folder(Recipe(""), train("coarse")).network.encoder.embedding.weight
    assert max(len(row.unique()) for row in table) <= 15
    (paragraphs,) = tiny.documents(1, seed=7)
    found = Segmenter(train("coarse")).split(" ".join(paragraphs), language="en")
    assert [paragraph.text for paragraph in found] == paragraphs


def test_markers_stand_at_the_same_places_in_training_and_in_use(train, workshop, monkeypatch):
    rows = Run(workshop / "marked.toml", workshop, workshop / "runs").stream.rows
    marker, read = Model(train("marked")).info.windows.marker_id, []
    assert set(rows[rows[:, 0] == marker, BREAK]) == {0, 1}
    monkeypatch.setattr(Model, "score", lambda _, ids, at: read.extend(ids[0, at]) or 0.0 * at)
    gaps = Segmenter(train("marked")).gaps(" ".join(tiny.documents(1)[0]), language="en")
    assert read == [marker] * len(gaps)


def test_a_tutor_overrules_the_writer_and_is_asked_once(train, workshop, monkeypatch):
    # This writer never breaks at "Meanwhile", and the tutor does.
    texts = (" ".join(paragraphs) for paragraphs in tiny.documents(20))
    records = ({"paragraphs": text.replace(" Later", "\nLater").split("\n")} for text in texts)
    (workshop / "sparing.jsonl").write_text("\n".join(map(json.dumps, records)))
    (workshop / "pupil.toml").write_text(
        f"name = 'pupil'\nstart = '{train('student')}'\ntutor = '{train('teacher')}'\n"
        "window = 64\nmargin = 8\nschedule = { steps = 40, rate = 2e-3 }\n"
        "train = [{ path = 'sparing.jsonl', taught = 0.9 }]\ndev = [{ path = 'dev.jsonl' }]"
    )
    (paragraphs,) = tiny.documents(1, seed=7, paragraphs=20)
    gaps = Segmenter(train("pupil")).gaps(" ".join(paragraphs), language="en")
    assert sum(gap.probability > 0.6 for gap in gaps) == len(paragraphs) - 1
    monkeypatch.setattr(Model, "score", None)
    rows = Run(workshop / "pupil.toml", workshop, workshop / "runs").stream.rows
    assert (rows[:, TARGET] > CERTAIN / 2).sum() == 20 * 7 > (rows[:, BREAK] == 1).sum()


def test_a_student_never_sees_a_source_that_it_is_without(workshop, tmp_path):
    teacher = (workshop / "teacher.toml").read_text()
    (workshop / "two.toml").write_text(teacher.replace('train.jsonl", w', 'dev.jsonl", w'))
    (workshop / "one.toml").write_text(
        "name = 'one'\nstudent = { teacher = 'two.toml', without = ['train.jsonl'] }"
    )
    assert Run(workshop / "one.toml", workshop, tmp_path).stream.shares.tolist() == [0, 1]


def test_a_resumed_run_ends_with_the_same_weights(workshop, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)

    def weights_after(checkpoint, last_step):
        run = Run(workshop / "teacher.toml", workshop, tmp_path)
        base = run.base
        objective = Objective(
            base.network, run.stream, base.settings, run.recipe.schedule, base.mask_id
        )
        loop.fit(objective, tmp_path / checkpoint, lambda step: step == last_step)
        return base.network.head.output.weight

    interrupted = weights_after("a.pt", 4)
    assert torch.equal(weights_after("a.pt", 8), whole := weights_after("b.pt", 8))
    assert not torch.equal(interrupted, whole)


@pytest.mark.parametrize("change", ["seed = 1", "loss = { name = 'focal' }"])
def test_a_changed_recipe_is_a_new_run(workshop, tmp_path, change):
    (tmp_path / "changed.toml").write_text((workshop / "teacher.toml").read_text() + change)
    recipes = workshop / "teacher.toml", tmp_path / "changed.toml"
    assert len({Run(recipe, workshop, tmp_path).folder for recipe in recipes}) == 2


def test_a_folder_of_text_files_is_training_data(workshop, tmp_path):
    (tmp_path / "books").mkdir()
    for index, paragraphs in enumerate(tiny.documents(3)):
        (tmp_path / "books" / f"{index}.txt").write_text("\n\n".join(paragraphs))
    recipe = tmp_path / "books.toml"
    recipe.write_text(
        f"name = 'books'\nencoder = '{workshop / 'encoder'}'\n"
        "train = [{ path = 'books' }]\ndev = [{ path = 'books' }]"
    )
    assert (Run(recipe, tmp_path, tmp_path).stream.rows[:, 1] == 1).sum() == 3 * 7


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("steps = 120", "stepz = 120", "schedule.stepz"),
        ("steps = 120", "steps = 0", "greater than 0"),
        ("dev.jsonl", "missing.jsonl", "no such data"),
        ("window = 64", "window = 999", "at most 512 tokens"),
        ("window", "feed_forward = 9999\nwindow", "feed-forward units; keep fewer"),
        ("window", "feed_forward = 8\nlora_rank = 2\nwindow", "not both"),
        ("window", "tutor = 'fast'\nwindow", "no source is taught"),
        ('encoder = "encoder"', "start = 'nowhere'", "bad.toml: no model 'nowhere'"),
        ('encoder = "encoder"', "start = 'fast'\nlayers = 2", "only for an encoder"),
        ('encoder = "encoder"\nwindow = 64', "start = 'fast'\nwindow = 513", "at most 512"),
        ("window", "start = 'fast'\nwindow", "give one of"),
        ("[schedule]", "[schedule", "not a TOML recipe"),
    ],
)
def test_a_bad_recipe_gets_one_line(workshop, tmp_path, capsys, old, new, message):
    recipe = workshop / "bad.toml"
    recipe.write_text((workshop / "teacher.toml").read_text().replace(old, new))
    assert main(["train", str(recipe), "--runs", str(tmp_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_folder_with_other_files_is_not_overwritten(workshop, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    assert main(["train", str(workshop / "teacher.toml"), "-o", str(tmp_path)]) == 1
    assert (tmp_path / "README.md").read_text() == "Mine."


@pytest.mark.parametrize("path", [*RECIPES.glob("*.toml"), *RECIPES.glob("gpu/*.toml")])
def test_recipes_leave_out_what_is_for_evaluation_only(path):
    recipe = read_recipe(path)
    assert recipe.name == path.stem
    assert all(".train." in source.path for source in recipe.train)
    assert all(".dev." in source.path and "ja-news" not in source.path for source in recipe.dev)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("strip", [False, True])
def test_labels_follow_the_words_through_augmentation(seed, strip):
    (paragraphs,) = tiny.documents(1, seed)
    text, breaks, _ = present(Sample("x", paragraphs), strip, Random(seed))
    assert [text[at:].split()[0].title() for at in sorted(breaks)] == [
        paragraph.split()[0] for paragraph in paragraphs
    ]


def test_british_quotation_marks():
    assert british("“Don’t say ‘no,’ Tom.”") == "‘Don’t say “no,” Tom.’"


def test_pruning_keeps_rare_letters_and_special_tokens():
    pieces = ["<pad>", "<unk>", "▁", "▁sea", "▁sky", "s", "e", "a", "k", "y", "鬱"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 1))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    pruned, kept = vocabulary.prune(tokenizer, ["sea sea 鬱"], 10, [0])
    assert [piece for piece, _ in json.loads(pruned.to_str())["model"]["vocab"]] == [
        pieces[old] for old in kept
    ]
    assert pruned.encode("sea sky鬱").tokens == ["▁sea", "▁", "s", "k", "y", "鬱"]
    assert kept[0] == 0
