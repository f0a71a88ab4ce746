import random

import numpy as np
import pytest
from reviewer import Sure, faulty, sound
from standin import sentences

from alinea import LanguageWarning, OptionError, Segmenter
from alinea.blocks import Block, Kind
from alinea.decode import probability
from alinea.logistic import fit_logistic
from alinea.review import Change, quote, suggest

ANY = 1e-12
ONE, TWO = "The ferry left before dawn.", "Nobody saw it go."


def joins(text):
    return [each for each in Sure().review(text, confidence=ANY) if each.action == "join"]


def test_sound_paragraphs_get_no_suggestion():
    assert Sure().review("\n\n".join(sound())) == []


@pytest.mark.parametrize("space", ["\n\n", "\r\n\r\n", "\n", "\n    "])
def test_a_missing_break_and_a_false_one_are_found(space):
    text = space.join(faulty())
    split, join = Sure().review(text)
    assert (split.action, text[split.end : split.start]) == ("split", " ")
    assert split.start == text.index("Soon it cleared")
    assert (join.action, text[join.end : join.start]) == ("join", space)
    assert (join.before, join.after) == ("…in. It lay low in the water.", "Gulls followed it home.")


def test_japanese_is_split_where_there_is_no_space():
    paragraph = "その後、雨が降った。舟は岸を離れた。誰も見ていなかった。風が冷たかった。"
    text = "\n".join([*[paragraph] * 8, paragraph * 2, *[paragraph] * 8])
    (split,) = Sure().review(text)
    assert split.start == split.end == 9 * len(paragraph) + 8
    assert split.before.endswith("冷たかった。") and split.after.startswith("その後")


@pytest.mark.parametrize("heading", ["", "The Crossing\n\n"])
def test_a_wall_is_divided_as_split_divides_it(heading):
    text = heading + " ".join(sound())
    found = Sure().review(text)
    assert [each.start for each in found] == [p.start for p in Sure().split(text)][-11:]
    assert Sure().review(text, confidence=0.999) == []


def test_walls_are_divided_though_their_writer_never_breaks():
    text = "\n\n".join(" ".join(sound(20, seed)) for seed in range(3))
    assert [each.action for each in Sure().review(text)] == ["split"] * 3 * 19


def test_a_long_paragraph_that_split_would_divide_gets_a_suggestion():
    wall = " ".join(sound(16, 1))
    assert 400 < len(wall.split()) < 1000
    text = "\n\n".join([*sound(30), wall, *sound(30, 2)])
    found = Sure().review(text, confidence=0.997)
    assert [each.action for each in found] == ["split"]
    assert text.index(wall) < found[0].start < text.index(wall) + len(wall)


def test_a_higher_confidence_only_takes_suggestions_away():
    text = "\n\n".join(faulty())
    everything = Sure().review(text, confidence=ANY)
    for least in (0.001, 0.1, 0.5, 1):
        kept = [each for each in everything if each.confidence >= least]
        assert Sure().review(text, confidence=least) == kept


@pytest.mark.parametrize("confidence", [0, -1, 1.5, float("nan"), "high"])
def test_a_confidence_that_is_no_probability_is_refused(confidence):
    with pytest.raises(OptionError, match="confidence"):
        Sure().review(ONE, confidence=confidence)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ONE, TWO),
        ('"We are late," said Marta.', TWO),
        ('Marta said, "We are late. The tide has turned.', 'It will not wait."'),
        ("舟は夜明け前に出た。", "誰も見ていなかった。"),
    ],
)
def test_running_prose_may_be_joined(first, second):
    assert len(joins(f"{first}\n\n{second}")) == 1


@pytest.mark.parametrize(
    "between",
    [
        *["The Crossing", "CHAPTER II.", "Chapter 2.", "IV.", "第二章", "Got questions?"],
        *["* * *", "***", "---", ". . .", "#", "◇"],
        *["- a rope\n- a lamp", "1. Find the rope and the lamp.\n2. Go down to the quay."],
        "The wind is high,\nThe water wide,\nAnd home is far.",
        "        A passage that is set off from the rest.",
    ],
)
def test_no_join_across_a_heading_a_scene_break_a_list_or_what_is_set_off(between):
    assert joins(f"{ONE}\n\n{between}\n\n{TWO}") == []


@pytest.mark.parametrize("scene_break", ["\n\n\n", "\n\n\f"])
def test_no_join_across_extra_space(scene_break):
    assert joins("\n\n".join(sound(3)) + scene_break + TWO)[-1].after != TWO


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('"Are we late?"', '"Not by much."'),
        ("‘Are we late?’ she asked him.", "He looked up. ‘Not by much.’"),
        ('She said, "We are late." He frowned.', 'Then he said, "Not by much."'),
        ("— Sommes-nous en retard ?", "— Pas de beaucoup."),
        ("Elle dit : « Il est tard. »", "Il répondit : « Pas encore. »"),
        ("„Sind wir zu spät?“ fragte sie.", "Er sagte: „Noch nicht.“"),
        ("「遅れたかな」", "「まだ大丈夫」"),
        ("彼女は「遅れたかな」と言った。", "彼は「まだ大丈夫」と答えた。"),
        ("MARTA: Are we late for it?", "OSKAR: Not by much."),
        ("Are we late for it?", "Dr. Oskar Lind: Not by much."),
        ("MARTA. Are we late for it?", "OSKAR. Not by much."),
        ("Q. Were you late for it?", "A. Not by much."),
        ("Are we late for it?", ">> Not by much."),
        ("○議長　始めます。", "○委員　質問があります。"),
    ],
)
def test_no_join_across_a_change_of_speaker(first, second):
    assert joins(f"{first}\n\n{second}") == []


def test_two_joins_never_bring_two_speakers_together():
    assert len(joins(f'"Are we late?"\n\n{TWO}\n\n"Not by much."')) == 1


def test_no_split_inside_what_is_protected():
    blocks = [Block(text, protected=[(0, len(text))]) for text in faulty()]
    (scored,) = Sure().score([blocks])
    assert suggest(scored, [False] * len(blocks), ANY) == []


@pytest.mark.parametrize(
    ("text", "offset", "quoted"),
    [
        ("One.\nTwo. Three", 10, ("One. Two.", "Three")),
        ("a" * 50 + ". " + "b" * 50, 52, ("…" + "a" * 31 + ".", "b" * 32 + "…")),
    ],
)
def test_the_words_on_either_side(text, offset, quoted):
    assert quote([Block(text)], Change("split", 0, offset, 1)) == quoted


def test_logistic_regression_finds_the_weights_that_made_the_data():
    chance = np.random.default_rng(0)
    rows, weights = chance.normal(size=(20_000, 3)), np.array([2, -1, 0])
    outcomes = chance.random(len(rows)) < probability(rows @ weights)
    assert fit_logistic(rows, outcomes) == pytest.approx(weights, abs=0.08)


@pytest.fixture(scope="module")
def bundled():
    return Segmenter()


@pytest.mark.filterwarnings("ignore::alinea.LanguageWarning")
@pytest.mark.parametrize("seed", range(25))
def test_every_suggestion_is_at_white_space_and_in_order(bundled, seed):
    chance = random.Random(seed)
    odd = ["", "😀", "* * *", '"Go!"', "[SEP]", "雨だ。「行こう」", "\x00", "- item", "e\u0301."]
    pieces = chance.choices([*sentences(seed, 20), *odd], k=chance.choice([0, 1, 5, 60]))
    text = "".join(piece + chance.choice([" "] * 5 + ["\n\n", "\r\n"]) for piece in pieces)
    found = bundled.review(text, confidence=ANY)
    assert [each.start for each in found] == sorted({each.start for each in found})
    for each in found:
        assert text[: each.end].strip() and not text[each.end : each.start].strip()
        assert not text[each.start].isspace() and 0 < each.confidence <= 1


def test_an_old_break_is_scored_as_it_would_be_in_flat_text(bundled):
    paragraphs = sound(3)
    blocks = [Block(paragraphs[0]), Block("A Heading", Kind.FIXED), *map(Block, paragraphs[1:])]
    laid_out, flat = bundled.score([blocks, [Block(" ".join(paragraphs))]])
    assert [len(opening) for opening in laid_out.openings] == [0, 0, 1, 1]
    at = flat.gaps[0].offsets.tolist().index(len(paragraphs[0]) + 1)
    assert laid_out.openings[2][0] == flat.gaps[0].log_odds[at]


def test_text_that_no_model_reads_gets_no_suggestion():
    with pytest.warns(LanguageWarning):
        assert Segmenter().review("เรือออกก่อนรุ่งสาง. ไม่มีใครเห็น.\n\n" * 9, confidence=ANY) == []
