import math
from itertools import combinations, pairwise
from random import Random

import numpy as np
import pytest

from alinea.blocks import Block, Kind
from alinea.decode import Calibration, ScoredGaps, decode
from alinea.errors import OptionError
from alinea.gaps import find_gaps, sentence_gaps
from alinea.options import Options
from alinea.partition import best_partition
from alinea.scripts import join

EVEN = Calibration(threshold=0.5, word_threshold=0.5, wall_cost=0)


def sentences(lengths):
    return " ".join("Word" + " word" * (length - 1) + "." for length in lengths)


def divide(block, log_odds, calibration=EVEN, **options):
    block = Block(block, Kind.WALL) if isinstance(block, str) else block
    offsets = np.array(find_gaps(block.text), dtype=int)
    between_words = ~np.isin(offsets, sentence_gaps(block.text))
    scored = ScoredGaps(offsets, np.zeros(len(offsets)) + log_odds, between_words)
    (breaks,) = decode([block], [scored], calibration, Options(**options))
    starts = [0, *(new.start for new in breaks)]
    ends = [*(new.end for new in breaks), len(block.text)]
    return [block.text[start:end] for start, end in zip(starts, ends, strict=True)]


def lengths_of(paragraphs):
    return [len(paragraph.split()) for paragraph in paragraphs]


def subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


@pytest.mark.parametrize("seed", range(60))
def test_partition_matches_brute_force(seed):
    chance = np.random.default_rng(seed)
    count = int(chance.integers(2, 11))
    gains, costs = chance.normal(size=count), chance.exponential(size=(count, count))
    earliest = [0, *(int(chance.integers(end)) for end in range(1, count))]

    def worth(inner):
        spans = list(pairwise([0, *inner, count - 1]))
        if any(start < earliest[end] for start, end in spans):
            return -math.inf
        return sum(gains[end] - costs[start, end] for start, end in spans)

    found = best_partition(gains, earliest, lambda starts, end: costs[starts, end])
    assert tuple(found) == max(subsets(range(1, count - 1)), key=worth)


@pytest.mark.parametrize("seed", range(120))
def test_limits_match_brute_force(seed):
    chance = Random(seed)
    sizes = [chance.randint(2, 12) for _ in range(chance.randint(2, 9))]
    log_odds = [chance.gauss(0, 3) for _ in sizes[1:]]
    least, most = chance.randint(1, 12), chance.randint(12, 40)

    def lengths(inner):
        return [sum(sizes[a:b]) for a, b in pairwise([0, *inner, len(sizes)])]

    allowed = [s for s in subsets(range(1, len(sizes))) if max(lengths(s)) <= most]
    within = [s for s in allowed if min(lengths(s)) >= least]
    found = lengths_of(divide(sentences(sizes), log_odds, min_words=least, max_words=most))
    if within:
        assert found == lengths(max(within, key=lambda s: sum(log_odds[i - 1] for i in s)))
    else:
        assert found in map(lengths, allowed)


def test_without_limits_the_threshold_decides():
    assert lengths_of(divide(sentences([3, 4, 5, 6]), [0.1, -0.1, 2])) == [3, 9, 6]


def test_a_wall_is_broken_at_its_likeliest_gap():
    calibration = Calibration(threshold=0.5, wall_words=40, wall_cost=0.1)
    assert lengths_of(divide(sentences([20] * 4), [-3, -1, -3], calibration)) == [40, 40]


def test_a_sentence_over_the_maximum_is_cut_after_a_clause():
    text = "One two three four, five six seven eight nine ten. Short one."
    assert divide(text, 5, max_words=7) == [
        "One two three four,",
        "five six seven eight nine ten.",
        "Short one.",
    ]


def test_a_forced_cut_spares_a_title():
    assert not any(p.endswith("Mr.") for p in divide("We all met Mr. Hyde there", 0, max_words=4))


def test_max_size_takes_the_callers_measure():
    def vowels(text):
        return text.count("o")

    paragraphs = divide(sentences([9, 2, 2, 14]), -5, max_size=4, size=vowels)
    assert max(map(vowels, paragraphs)) == 4


def test_max_size_holds_for_a_measure_that_grows_as_text_shrinks():
    def size(text):
        return len(text.split()) + 5 * text.startswith("Odd")

    text = "One two. Odd one. Three four. Five six."
    assert max(map(size, divide(text, [9, -9, -9], max_size=8, size=size))) <= 8


def test_a_word_over_the_maximum_stays_whole():
    assert divide(f"A {'x' * 30} b c", 0, max_chars=10) == ["A", "x" * 30, "b c"]


def test_japanese_is_cut_to_max_chars():
    text = "それから私たちは、駅まで歩いて行きました。"
    assert divide(text, 0, max_chars=14) == ["それから私たちは、", "駅まで歩いて行きました。"]


def test_no_cut_parts_a_japanese_mark_from_its_word():
    paragraphs = divide("あいうえ、かきく「けこ」さしすせ。", 0, max_chars=4)
    assert max(map(len, paragraphs)) <= 4
    assert not any(p.startswith(("、", "。", "」")) or p.endswith("「") for p in paragraphs)


def test_protected_spans_beat_every_limit():
    block = Block("Aa bb. Cc dd. Ee ff.", Kind.WALL, protected=[(3, 12)])
    assert divide(block, 5, max_words=1) == ["Aa", "bb. Cc dd.", "Ee", "ff."]


def test_a_nudge_tips_a_gap_and_nothing_else():
    block = Block("Aa bb. Cc dd. Ee ff.", Kind.WALL, nudges=[(3, 9.0), (14, 2.0)])
    assert divide(block, -1) == ["Aa bb. Cc dd.", "Ee ff."]


def test_a_fixed_block_is_never_divided():
    assert divide(Block("Aa bb. Cc dd.", Kind.FIXED), 9, max_words=1) == ["Aa bb. Cc dd."]


def test_neighbouring_word_gaps_give_one_break():
    log_odds = np.full(79, -9.0)
    log_odds[[38, 39, 41]] = 1, 2, 1
    assert lengths_of(divide(" ".join(["word"] * 80), log_odds)) == [40, 40]


@pytest.mark.parametrize(
    "options",
    [
        {"max_words": 0},
        {"max_words": 2.5},
        {"min_words": 9, "max_words": 3},
        {"min_chars": 9, "max_chars": 3},
        {"length": 0},
        {"length": math.nan},
        {"language": "English"},
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(OptionError):
        Options(**options)


@pytest.mark.parametrize(
    ("thresholds", "starts"),
    [
        ((0.4, 0.6, 0.6, 0.6), ["It", "She"]),
        ((0.6, 0.4, 0.6, 0.6), ["It", "He"]),
        ((0.6, 0.6, 0.4, 0.6), ["It", "“Go.”"]),
        ((0.6, 0.6, 0.6, 0.4), ["It", "“No.”"]),
    ],
)
def test_each_kind_of_gap_can_have_its_own_threshold(thresholds, starts):
    calibration = Calibration(thresholds[0], wall_cost=0, dialogue_thresholds=thresholds[1:])
    found = divide("It rained. She rose. “Go.” “No.” He sat.", 0.0, calibration)
    assert [paragraph.split()[0] for paragraph in found] == starts


@pytest.mark.parametrize(
    ("expected", "most"),
    [
        (["新しいコンピューターの", "シミュレーションをやってみた。"], 20),
        (["「散歩に", "行こう」と言った。"], 10),
        (["Viens", "donc ! »"], 12),
        (["Il dit", "« viens", "donc »"], 8),
    ],
)
def test_a_forced_cut_spares_phrases_and_their_marks(expected, most):
    assert divide(join(expected), 0, max_chars=most) == expected
