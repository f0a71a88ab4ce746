"""The layouts, the frozen layers, and every system of every recipe on a tiny encoder."""

import runpy
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from tiny import documents, write_corpus
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertJapaneseTokenizer

from alinea.errors import InputError
from alinea.experiments.backbone import Backbone, sentences, tokens_of
from alinea.experiments.experiment import Experiment
from alinea.experiments.frozen import remembered
from alinea.experiments.measures import unit_f1s
from alinea.experiments.plan import Data, System, read_plan
from alinea.experiments.sets import Part, Passage, Protocol, from_paragraphs, read_part
from alinea.experiments.tasks import LongWindow, SentenceWindows
from alinea.training.stream import NO_LABEL
from alinea.windows import Layout, WindowSettings

RECIPES = Path(__file__).parents[2] / "recipes" / "papers"
AUX = "[CLS] s [SEP] s [SEP]* s [SEP] s"
CLS, SEP = 100, 101
PART = Part(
    [Passage("a", "a", ["She saw.", "Later a boat.", "It.", "He kept the lamp."], [1, 0, 1])]
)


@pytest.mark.parametrize(
    ("system", "tokens", "read"),
    [
        ("Vanilla", [CLS, 1, 2, SEP, 3, 4], [(0, 0)]),
        ("AUX_ZERO", [CLS, 1, SEP, 2, SEP, 3, SEP, 4], [(4, 0), (2, -1), (6, 1)]),
        ("LEFT_SEP", [CLS, 1, SEP, 2, SEP, 3, 4], [(4, 0), (2, -1)]),
        ("RIGHT_SEP", [CLS, 1, 2, SEP, 3, SEP, 4], [(3, 0), (5, 1)]),
        ("NO_AUX_SEP", [CLS, 1, 2, SEP, 3, 4], [(3, 0)]),
        ("COUNTER_SEP", [CLS, 1, SEP, 2, 3, SEP, 4], [(0, 0), (2, -1), (5, 1)]),
    ],
)
def test_the_recipes_layouts_are_those_of_table_10(system, tokens, read):
    layout = Layout.parse(read_plan(RECIPES / "zhuo-faithful.toml").systems[system].layout)
    ids, _ = layout.fill(np.arange(1, 5)[:, None], WindowSettings(32, 0, 1, CLS, SEP))
    assert (ids.tolist(), layout.readings) == (tokens, read)


def test_the_longest_sentence_loses_its_middle():
    layout = Layout.parse("[CLS]* s [SEP] s [SEP]")
    ids, starts = layout.fill([np.arange(50), np.array([7, 8])], WindowSettings(8, 0, 1, CLS, SEP))
    assert ids.tolist() == [CLS, 0, 1, 49, SEP, 7, 8, SEP]
    assert (starts.tolist(), layout.readings) == ([0, 1, 4, 5, 7], [(0, 0)])


def test_the_loss_is_the_main_one_plus_the_rate_times_the_auxiliary_ones(encoder, tmp_path):
    system = System(encoder=encoder, layout=AUX, auxiliary=(0.3,))
    task = SentenceWindows(Backbone(system), PART, tmp_path).eval()
    windows = task.train_windows
    labels = np.stack([window.labels for window in windows])
    assert labels.tolist() == [[1, NO_LABEL, 0], [0, 1, 1], [1, 0, NO_LABEL]]
    pooled = torch.stack([task.backbone.states([w.ids])[0][w.places] for w in windows])
    chances = task.network.head(pooled, pooled)[..., 0].sigmoid().detach().numpy()
    losses = np.ma.masked_where(labels < 0, -np.log(abs(1 - labels - chances)))
    main, left, right = losses.mean(0)
    assert task(0, 0).item() == pytest.approx(main + 0.3 * (left + right), abs=1e-4)
    assert task.predict(PART) == pytest.approx(chances[:, 0], abs=5e-3)


@pytest.mark.parametrize("kind", [SentenceWindows, LongWindow])
@pytest.mark.parametrize("layers", [2, 3])
@pytest.mark.parametrize("family", ["bert", "xlm-roberta", "modernbert"])
def test_frozen_layers_run_once_and_change_nothing(
    family, layers, kind, encoder, tmp_path, monkeypatch
):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "vocab_size": 400, "pad_token_id": 0}
    config = AutoConfig.for_model(family, num_hidden_layers=4, num_attention_heads=2, **sizes)
    model = AutoModel.from_config(config)
    for weight in model.parameters():  # At their starting size, attention would hardly matter.
        weight.data.normal_(0, 0.3, generator=torch.Generator().manual_seed(weight.numel()))
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path)
    system = System(encoder=str(tmp_path), layers=layers, frozen=1, layout=AUX, segments=True)
    kind(Backbone(system), PART, tmp_path)
    monkeypatch.setattr(Backbone, "lower_output", None)
    task = kind(Backbone(replace(system, loss="dice")), PART, tmp_path).eval()
    whole = task.read([window._replace(lower=None) for window in task.train_windows])
    blanked = task.read([window._replace(lower=0 * window.lower) for window in task.train_windows])
    assert torch.allclose(whole, task.read(task.train_windows), atol=0.01)
    assert not torch.allclose(whole, blanked, atol=0.01)
    trained = [name for name, weight in task.named_parameters() if weight.requires_grad]
    kept = [f".{layer}." for layer in range(1, layers)]
    assert all(any(part in name for part in [*kept, "head"]) for name in trained)


def test_only_windows_that_were_never_seen_are_computed(tmp_path):
    asked = []

    def compute(rows):
        asked.extend(row.tolist() for row in rows)
        return [torch.tensor(row)[:, None].expand(-1, 2).float() for row in rows]

    one, two = np.array([1]), np.array([2, 3])
    remembered(tmp_path / "states", [two, two], compute)
    states = remembered(tmp_path / "states", [two, one], compute)
    assert asked == [[2, 3], [1]]
    assert [found.tolist() for found in states] == [[[2, 2], [3, 3]], [[1, 1]]]


@pytest.mark.parametrize("lost", [1000, 65536])
def test_kept_output_that_was_cut_short_is_refused(lost, tmp_path):
    path, rows = tmp_path / "states", [np.arange(100)]
    remembered(path, rows, lambda _: [torch.ones(100, 999)])
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(InputError, match="if deleted"):
        remembered(path, rows, None)


def test_the_blocks_of_a_thinned_document_are_one_unit_of_a_test():
    long = Passage("long", "long", ["It."] * 1001, [True] * 1000)
    part = Part([long, replace(long, id="other")]).thinned(600)
    assert len(part.passages) == 6
    assert unit_f1s(part, Protocol(), part.labels) == [1, 1]


def test_the_long_window_scores_each_gap_once_from_the_tokens_beside_it(encoder, tmp_path):
    passage = from_paragraphs("a", "a", [[text] for text in documents(1)[0]], Protocol())
    part = Part([passage, *PART.passages])
    task = LongWindow(Backbone(System(encoder=encoder, length=32)), part, tmp_path)
    read = np.concatenate([window.ids[window.places] for window in task.train_windows])
    pieces = [sentences(tokens_of(p, task.backbone.trainee)) for p in part.passages]
    assert read.tolist() == [i for s in pieces for a, b in pairwise(s) for i in (a[-1], b[0])]
    assert len(task.train_windows) > 1 and len(task.predict(part)) == len(part.labels)


@pytest.mark.parametrize("kind", [SentenceWindows, LongWindow])
def test_an_epoch_reads_about_as_many_tokens_as_it_may(kind, encoder, tmp_path):
    part = read_part([write_corpus(tmp_path / "train.jsonl", 12)], Protocol())
    task = kind(Backbone(System(encoder=encoder, length=64, tokens=1000)), part, tmp_path)
    assert sum(len(window.ids) for window in task.train_windows) == pytest.approx(1000, rel=0.15)


def test_a_tokenizer_that_cuts_words_in_python_gives_its_own_tokens(encoder, tmp_path):
    ids = AutoTokenizer.from_pretrained(encoder).get_vocab()
    (tmp_path / "vocab.txt").write_text("\n".join(sorted(ids, key=ids.get)), "utf-8")
    original = BertJapaneseTokenizer(str(tmp_path / "vocab.txt"))
    original.save_pretrained(tmp_path)
    AutoModel.from_pretrained(encoder).save_pretrained(tmp_path)
    passage = Passage("a", "a", ["あめ、ふる。", "「はれ」"], [True])
    tokens = tokens_of(passage, Backbone(System(encoder=str(tmp_path))).trainee)
    assert tokens.ids[1:-1].tolist() == original.encode(passage.text, add_special_tokens=False)


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_system_runs(recipe, encoder, tmp_path):
    plan = read_plan(recipe)
    words = sorted({word.strip(".") for text in documents(1)[0] for word in text.split()})
    lines = [f"{len(words)} 2", *(f"{word} {len(word)} {ord(word[0]) / 99}" for word in words)]
    (tmp_path / "vectors.txt").write_text("\n".join(lines), "utf-8")
    for seed, part in enumerate(["train", "dev", "test"]):
        write_corpus(tmp_path / f"{part}.jsonl", 1, seed, paragraphs=3)
    (tmp_path / "corpus").symlink_to(tmp_path)
    (tmp_path / "start.toml").write_text(
        f"name = 'start'\nencoder = '{encoder}'\nwindow = 64\nmargin = 8\nschedule.steps = 2\n"
        "train = [{ path = 'train.jsonl' }]\ndev = [{ path = 'dev.jsonl' }]"
    )

    def tiny(system):
        return replace(
            system,
            start=str(tmp_path / "start.toml") if system.starts_from_recipe else system.start,
            encoder=encoder,
            layers=None,
            frozen=system.frozen if system.start else min(system.frozen, 1),
            vectors=system.vectors and "vectors.txt",
            length=64,
            gamma=system.gamma[-1:],
            auxiliary=system.auxiliary[-1:],
            epochs=(2,),
            tokens=system.tokens and 300,
            seeds=1,
            sets=(),
        )

    name, data = list(plan.sets.items())[-1]
    data = Data("", "train.jsonl", "dev.jsonl", "test.jsonl", data.protocol, folds=data.folds)
    systems = {title: tiny(system) for title, system in plan.systems.items()}
    plan = replace(plan, sets={name: data}, systems=systems, contests=plan.contests[:1])
    experiment = Experiment(plan, tmp_path, tmp_path)
    experiment.train(print)
    for result in experiment.report(tmp_path).values():
        assert list(result.rows) == list(systems) and all(result.rows.values())
        assert all(verdict == "too few seeds" for *_, verdict in result.verdicts)


def test_the_manual_shows_the_result_files():
    script = runpy.run_path(str(RECIPES / "update_docs.py"))
    page = script["PAGE"].read_text("utf-8")
    assert script["updated"](page) == page
