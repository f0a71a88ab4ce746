import json

import numpy as np
import pytest

from alinea.cli.main import main
from alinea.corpus import read_corpus
from alinea.experiments import novels
from alinea.experiments.baselines import outliers, quotation_rule, text_tiling
from alinea.experiments.measures import Prediction, best_threshold, score, unit_f1s
from alinea.experiments.results import contest, paired_test, summarise, verdict
from alinea.experiments.sets import GapSet, Part, Passage, Protocol, read_set

STEVENSON = novels._BOOKS["stevenson"].split()
SCENE = "The tide went out. Mr. Bell stayed\nbehind.\n\n“Come in.”\n\nHe came. It rained.\n\n"
CHAPTER = (
    "［＃８字下げ］一［＃「一」は中見出し］\n\n"
    "　雨《あめ》が降った。風も吹いた！　戸が鳴る。\n"
    "「誰だ。答えろ」\nと言った。\n　夜が明けた。\n\n"
)


def passage(labels, sentences=None, name="a"):
    sentences = sentences or [f"Line {index}." for index in range(len(labels) + 1)]
    return Passage(name, name, sentences, [bool(label) for label in labels])


@pytest.fixture
def stevenson(tmp_path):
    for book in STEVENSON:
        glossary = "GLOSSARY\n\nBrae, a slope.\n\nKirk, a church.\n\n" * ("weir" in book)
        (tmp_path / f"{book}.txt").write_text(
            "A header.\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nCHAPTER I. Ebb.\n\n"
            f"{SCENE * 5}A Second Part\n\n* * *\n\n{SCENE * 5}Night fell.\n\n{glossary}"
            "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nA licence.\n",
            "utf-8",
            newline="\r\n",
        )
    return tmp_path


def test_a_work_is_cut_in_reading_order_and_dialogue_is_no_break(stevenson):
    built = novels.build("stevenson", stevenson)
    train, dev, test = (part.passages[0] for part in (built.train, built.dev, built.test))
    assert [len(p.labels) for p in (train, dev, test)] == [40, 5, 5]
    scene = [
        "The tide went out.",
        "Mr. Bell stayed behind.",
        "“Come in.”",
        "He came.",
        "It rained.",
    ]
    assert train.sentences[:-1] == scene * 8
    assert train.labels == [False, False, True, False, True] * 8
    assert test.sentences[-1] == "Night fell."
    assert built.test.passages[-1].id == "weir-of-hermiston/glossary"
    assert built.test.passages[-1].labels == [True, True]


def test_a_written_set_reads_back_and_is_a_corpus(stevenson, tmp_path, capsys):
    out = tmp_path / "set"
    assert main(["sets", "stevenson", str(stevenson), "-o", str(out)]) == 0
    assert "13,879 / 2,550" in capsys.readouterr().out
    built, read = novels.build("stevenson", stevenson), read_set(out)
    assert (read.protocol, read.train, read.test) == (built.protocol, built.train, built.test)
    assert len(next(read_corpus(out / "train.jsonl")).paragraphs) == 17


def test_folds_keep_each_work_in_one_part(stevenson):
    folds = list(novels.build("stevenson", stevenson).folds())
    assert [fold.name for fold in folds] == [f"stevenson-{book}" for book in STEVENSON]
    for fold in folds:
        works = [{p.work for p in part.passages} for part in (fold.train, fold.dev, fold.test)]
        assert [len(names) for names in works] == [4, 1, 1]
        assert set.union(*works) == set(STEVENSON)


def test_soseki_breaks_only_at_an_indent_and_hides_it(tmp_path):
    key = "-" * 30 + "\n【テキスト中に現れる記号について】\n" + "-" * 30
    text = f"題\n\n{key}\n\n{CHAPTER}　　　　　二\n\n　朝だ。\n　昼だ。\n\n底本：全集\n"
    for work in " ".join(novels._SOSEKI).split():
        (tmp_path / f"{work}.txt").write_bytes(text.replace("\n", "\r\n").encode("cp932"))
    first, second = novels.build("soseki", tmp_path).test.passages
    assert first.sentences == [
        *(
            "雨が降った。",
            "風も吹いた！　戸が鳴る。",
            "「誰だ。",
            "答えろ」",
            "と言った。",
            "夜が明けた。",
        )
    ]
    assert first.labels == [False, False, False, False, True]
    assert [first.text[gap] for gap in first.gaps] == list("風「答と夜")
    assert (second.sentences, second.labels) == (["朝だ。", "昼だ。"], [True])


def test_a_missing_book_or_set_gets_one_line(tmp_path, capsys):
    assert main(["sets", "twain", str(tmp_path), "-o", str(tmp_path / "out")]) == 1
    assert "a-connecticut-yankee" in capsys.readouterr().err
    assert main(["compare", "fast", "--set", str(tmp_path)]) == 1
    assert "dev* and test*" in capsys.readouterr().err


def test_an_own_corpus_gets_alineas_sentences(tmp_path):
    for name in ("dev", "test"):
        record = {
            "paragraphs": [
                "Mr. Bell sat. He\nslept.",
                "He said: “Wake up.”",
                "「雨」号だ。晴れた。",
            ]
        }
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record), "utf-8")
    (found,) = read_set(tmp_path).test.passages
    assert found.sentences == [
        "Mr. Bell sat.",
        "He slept.",
        "He said: “Wake up.”",
        "「雨」号だ。",
        "晴れた。",
    ]
    assert found.labels == [False, True, True, False]


def test_thinning_spreads_over_the_part():
    thin = Part([passage([0, 1] * 500)]).thinned(200)
    assert [block.sentences[0] for block in thin.passages] == ["Line 0.", "Line 500."]
    assert len(thin.labels) == 200


def test_f1_is_pooled_or_a_mean_as_the_protocol_says():
    part = Part([passage([1, 0]), passage([1, 1, 1, 0], name="b")])
    breaks = np.array([1, 0, 0, 0, 1, 1], bool)
    assert score(part, Protocol(), breaks).f1 == pytest.approx(4 / 7)
    assert score(part, Protocol(f1="documents"), breaks).f1 == pytest.approx((1 + 0.4) / 2)
    assert unit_f1s(part, Protocol(f1=1), breaks) == [pytest.approx(4 / 7)]


def test_the_quotation_rule_scores_nothing_on_narrative():
    part = Part([passage([0, 1, 1], ["“Go.”", "“No.”", "He left.", "It rained."])])
    assert quotation_rule(part).tolist() == [0, 1, 0]
    assert score(part, Protocol(), quotation_rule(part) > 0.5)[:2] == (pytest.approx(2 / 3), 0)


def test_threshold_moving_looks_only_below_a_half():
    part = Part([passage([1, 0, 1, 0])])
    assert best_threshold(part, Protocol(), [np.array([0.3, 0.1, 0.205, 0])], "moved") == (1, 0.2)
    high = [np.array([0.9, 0.7, 0.805, 0.6])]
    assert best_threshold(part, Protocol(), high, "moved")[1] == 0.5
    assert best_threshold(part, Protocol(), high, "any") == (1, 0.8)


def test_text_tiling_finds_a_change_of_words_and_survives_short_text():
    sea, farm = (
        "Waves ships sails ropes gulls salt tide wind.",
        "Cows barns hay ploughs hens mud oats.",
    )
    part = Part([passage([0] * 79, [sea] * 40 + [farm] * 40), passage([0])])
    found = np.flatnonzero(text_tiling(part))
    assert any(abs(gap - 39) <= 4 for gap in found) and found.max() < 79


def test_an_outlier_stands_out():
    scores = outliers([np.array([[1, 0.1], [1, 0], [1, 0.2], [0, 1], [0.1, 1]])], history=3)
    assert scores.argmax() == 2 and scores[0] == 0.5


def test_the_paired_test_is_two_tailed():
    # The differences 1, 2, 3 give t = 2√3, and with two degrees of freedom p = 1 - t / √(t² + 2).
    difference, p = paired_test(np.array([2.0, 4, 6]), np.array([1.0, 2, 3]))
    assert (difference, p) == (2, pytest.approx(1 - (12 / 14) ** 0.5, abs=1e-4))
    assert paired_test(np.ones(3), np.ones(3)) == (0, None)


def test_wins_and_losses_use_the_mean_over_seeds():
    rows = {"a": [[1, 0.9, 1], [0.2, 0.9, 1]], "b": [[0, 0, 1]], "c": [[0, 0, 0]]}
    found = contest(
        Part([passage([1, 0, 0])]), {n: Prediction(np.array(r)) for n, r in rows.items()}
    )
    assert found.wins == {"a": (0, 1), "b": (0, 0), "c": (1, 0)}
    assert found.losses == {"a": (1, 0), "b": (0, 0), "c": (0, 0)}


def test_a_verdict_needs_runs_seeds_and_a_clear_difference():
    random = np.random.default_rng(0)
    part = Part([passage(random.random(50) < 0.3, name=str(n)) for n in range(10)])

    def noisy(errors):
        wrong = random.random((len(errors), len(part.labels))) < np.array(errors)[:, None]
        return Prediction((part.labels ^ wrong).astype(float), trained=True)

    errors = {"good": [0.05] * 3, "poor": [0.3] * 3, "erratic": [0, 0, 0.7], "once": [0]}
    predictions = {name: noisy(rates) for name, rates in errors.items()}
    result = summarise(GapSet("s", Protocol(), part, part, part), predictions, [])
    assert verdict(result, "good", "poor") == "held"
    assert verdict(result, "poor", "good") == "failed"
    assert verdict(result, "good", "erratic") == "within noise"
    assert verdict(result, "once", "poor") == "too few seeds"
    assert verdict(result, "good", "other") == "not run"
