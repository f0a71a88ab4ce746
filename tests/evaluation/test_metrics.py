import random

import pytest
from nltk.metrics import segmentation

from alinea.corpus import Sample
from alinea.dialogue import is_narrative
from alinea.evaluation.cases import Setting, present
from alinea.evaluation.counts import Tally, count, pool
from alinea.evaluation.scores import Lengths, score, summarise
from alinea.evaluation.windows import window_errors


def test_counts_are_exact():
    text = 'One. Two. "Three." Four. Five. Six.'
    at = text.index
    counts = count(
        [at("Two"), at('"'), at("Five")], [at('"'), at("Four"), at("Five"), at("Six")], text
    )
    assert counts.breaks == Tally(hits=2, true=3, predicted=4)
    assert counts.narrative == Tally(hits=1, true=2, predicted=2)
    assert (counts.breaks.precision, counts.breaks.recall, counts.breaks.f1) == (
        1 / 2,
        2 / 3,
        4 / 7,
    )


def test_pooling_adds_counts_and_nothing_scores_zero():
    assert pool([Tally(1, 2, 3), Tally(4, 5, 6)]) == Tally(5, 7, 9)
    assert (pool([]).precision, pool([]).recall, pool([]).f1) == (0, 0, 0)


@pytest.mark.parametrize(
    ("marked", "narrative"),
    [
        ("It rained. |We left.", True),
        ("雨だ。|帰った。", True),
        ("It rained. |“Go.”", False),
        ("'Go.'  \n|We left.", False),
        ("Il pleut. |— Partons.", False),
        ("Llueve. |--Vamos.", False),
        ("« Partons. » |Il pleut.", False),
        ("「行こう」|帰った。", False),
    ],
)
def test_narrative_breaks_touch_no_dialogue(marked, narrative):
    assert is_narrative(marked.replace("|", ""), marked.index("|")) is narrative


@pytest.mark.parametrize("seed", range(200))
def test_pk_and_window_diff_agree_with_nltk(seed):
    chance = random.Random(seed)
    size, shares = chance.randint(2, 120), [chance.random() ** 2 for _ in range(2)]
    true, predicted = ([chance.random() < share for _ in range(size)] for share in shares)
    theirs, ours = ("".join(str(int(flag)) for flag in flags) for flags in (true, predicted))
    lengths = [len(run) + 1 for run in theirs.split("1")]
    k = max(2, round(sum(lengths) / len(lengths) / 2))

    errors = window_errors(true, predicted)
    assert errors.pk / errors.windows == pytest.approx(segmentation.pk(theirs, ours, k))
    assert errors.window_diff / errors.windows == pytest.approx(
        segmentation.windowdiff(theirs, ours, k)
    )


def test_a_text_shorter_than_a_window_has_none():
    assert window_errors([], []) == window_errors([True], [False]) == (0, 0, 0)


def test_windows_are_in_words_wherever_a_system_breaks():
    case = present(Sample("a", ["a b c d e f.", "g h—i j k l m."]))
    theirs = "00000100000"
    for start, ours in [("c", "01000000000"), ("i", "00000001000"), ("g", theirs)]:
        scores = summarise([score(case, [case.text.index(start)])]).scores
        assert scores["pk"].value == pytest.approx(segmentation.pk(theirs, ours, 3))
        assert scores["window_diff"].value == pytest.approx(
            segmentation.windowdiff(theirs, ours, 3)
        )


def test_lengths_are_ours_beside_the_authors():
    case = present(
        Sample("a", ["word " * 9 + "end.", "word " * 199 + "end.", "word " * 149 + "end."])
    )
    summary = summarise([score(case, case.breaks[:1])])
    assert summary.lengths == Lengths(median_words=180, share_over_300_words=0.5)
    assert summary.authors_lengths == Lengths(median_words=150, share_over_300_words=0)


def test_japanese_is_measured_in_characters():
    case = present(Sample("a", ["雨が降った。", "家に帰った。"]))
    assert score(case, []).true_lengths == [6, 6]


def test_scores_are_pooled_and_intervals_follow_the_documents():
    case = present(Sample("a", ["One.", "Two."]))
    right, wrong = score(case, case.breaks), score(case, [])
    summary = summarise([right, wrong] * 200)
    assert summary.scores["f1"].value == pytest.approx(2 / 3)
    # Recall is a binomial share here: 0.5, give or take 1.96 * sqrt(0.25 / 400).
    assert summary.scores["recall"].interval == pytest.approx((0.451, 0.549), abs=0.008)
    assert summary == summarise([right, wrong] * 200)
    assert summary != summarise([right, wrong] * 200, seed=1)
    assert summarise([right]).scores["f1"].interval is None


def test_the_digest_changes_with_the_text_or_its_breaks():
    texts = [["A. B.", "C."], ["A.", "B. C."], ["A. B.", "D."]]
    assert len({summarise([score(present(Sample("a", t)), [])]).data for t in texts}) == 3


def test_intact_text_counts_only_new_breaks():
    case = present(Sample("a", ["One. Two.", "Three.", "Four.", "Five."]), Setting.INTACT)
    starts = [case.text.index(word) for word in ("Two", "Three", "Four", "Five")]
    scores = summarise([score(case, starts)], Setting.INTACT).scores
    assert {name: estimate.value for name, estimate in scores.items()} == {"new_breaks_per_100": 25}


def test_walls_count_only_what_is_inside_them():
    case = present(Sample("a", [f"Start {n}. End {n}." for n in range(9)]), Setting.WALLS)
    words = ("End 0", "Start 2", "Start 3", "End 4", "Start 7", "End 8")
    result = score(case, [case.text.index(word) for word in words])
    assert result.counts.breaks == Tally(hits=1, true=4, predicted=2)
