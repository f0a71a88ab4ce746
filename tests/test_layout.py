import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from standin import sentences

from alinea.blocks import Kind
from alinea.layout import Shape, find_spans

PARAGRAPHS = [" ".join(sentences(seed, 2 + seed % 4)) for seed in range(12)]
JAPANESE = [
    "朝から雨が降っていたので、私は駅まで歩くのをやめて、角の停留所で長いあいだバスを待った。" * 3,
    "「遅かったね」",
    "友人は傘もささずに立っていて、こちらを見つけると、濡れた手を高く上げて笑ってみせた。" * 3,
]


def blocks(text, **keywords):
    return [text[span.start : span.end] for span in find_spans(text, **keywords)]


def joined(text):
    return [" ".join(block.split()) for block in blocks(text)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text(alphabet="aB .,-1)\n\r\f\t\u3000\u2029\x85\x1c猫。「•\0", max_size=80), st.booleans()
)
def test_spans_are_trimmed_and_cover_everything_but_white_space(text, reflow):
    done = 0
    for span in find_spans(text, reflow=reflow):
        block = text[span.start : span.end]
        assert span.start >= done and not text[done : span.start].strip()
        assert block and block == block.strip()
        done = span.end
    assert not text[done:].strip()


@pytest.mark.parametrize("line", ["Chapter One", "- an item", "no stop " * 500, "***"])
def test_one_line_is_prose(line):
    assert [span.kind for span in find_spans(f"\n{line}\n")] == [Kind.PARAGRAPH]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n", "\r\r", "\n \n\n", "\u2029"])
def test_breaks_already_there_stay(between):
    assert blocks(between.join(PARAGRAPHS)) == PARAGRAPHS


@pytest.mark.parametrize("width", [30, 60, 72, 120])
def test_hard_wraps_are_not_breaks(width):
    assert joined("\n\n".join(textwrap.fill(each, width) for each in PARAGRAPHS)) == PARAGRAPHS
    assert len(blocks(textwrap.fill(" ".join(PARAGRAPHS), width))) == 1


@pytest.mark.parametrize("indent", ["  ", "\t", "     "])
def test_an_indented_line_starts_a_paragraph(indent):
    wrapped = (textwrap.fill(each, 66, initial_indent=indent) for each in PARAGRAPHS)
    assert joined("\n".join(wrapped)) == PARAGRAPHS


def test_without_blank_lines_a_sentence_that_stops_short_ends_a_paragraph():
    wrapped = [textwrap.fill(each, 72) for each in PARAGRAPHS]
    ragged = [each for each in wrapped if len(each.splitlines()[-1]) < 55]
    assert len(ragged) > 5
    assert blocks("\n".join(ragged)) == ragged


def test_a_page_that_ends_in_mid_sentence_is_no_break():
    assert len(blocks("It went on to the foot of the \n\n\fpage and over it.")) == 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("style", [str, lambda line: " " + line, str.lower])
def test_lines_of_a_transcript_are_wraps(seed, style):
    chance, lines = random.Random(seed), []
    for sentence in sentences(seed, 40):
        lines += textwrap.wrap(sentence, chance.randint(30, 110))
    assert len(blocks("\n".join(map(style, lines)))) == 1


@pytest.mark.parametrize("layout", [str, lambda text: textwrap.fill(text, 70)])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_headings_and_items_stay_as_they_are(layout, between):
    items = ["- rope", "- two lamps", "3. A map of the coast."]
    lines = ["The Crossing", layout(PARAGRAPHS[3]), "What to bring", *items, layout(PARAGRAPHS[7])]
    text = between.join(lines)
    assert blocks(text) == lines
    assert [span.kind is Kind.FIXED for span in find_spans(text)] == [1, 0, 1, 1, 1, 1, 0]


def test_long_items_and_unpunctuated_lines_can_be_divided():
    text = f"Notes\n\n- {PARAGRAPHS[3]}\n- {PARAGRAPHS[2]}\n\n{'And so on ' * 30}\n\nand so on"
    assert [span.kind for span in find_spans(text)] == [Kind.FIXED] + [Kind.PARAGRAPH] * 4


def test_a_dash_or_number_that_a_wrap_puts_first_is_no_item():
    lines = textwrap.wrap(" ".join(PARAGRAPHS), 70)
    at = next(index for index, line in enumerate(lines) if index > 3 and line[-1].isalpha())
    for start in (
        "- as it were - and so on, until the very end of this line was in sight",
        "12. " + "Then so " * 8,
    ):
        assert len(blocks("\n".join([*lines[: at + 1], start.strip(), *lines[at + 1 :]]))) == 1


def test_verse_is_one_block_that_reflow_leaves_alone():
    verse = "The tide is out,\n  The boats lie down,\nAnd gulls patrol\n  The sleeping town."
    text = "\n\n".join([*PARAGRAPHS[:2], verse, *PARAGRAPHS[2:4]])
    assert [span.shape for span in find_spans(text, reflow=True)] == [
        Shape.PROSE,
        Shape.VERSE,
        Shape.PROSE,
    ]


def test_reflow_makes_a_wall_of_each_run_of_prose():
    text = "\n".join(["One", *sentences(1, 5), "Two", *sentences(2, 5)])
    kinds = [span.kind for span in find_spans(text, reflow=True)]
    assert kinds == [Kind.FIXED, Kind.WALL] * 2


@pytest.mark.parametrize("width", [20, 35, 1000])
def test_japanese_indents_and_dialogue_start_paragraphs(width):
    lines = [each if each[0] == "「" else "\u3000" + each for each in JAPANESE * 2]
    rows = (line[at : at + width] for line in lines for at in range(0, len(line), width))
    assert [block.replace("\n", "") for block in blocks("\n".join(rows))] == JAPANESE * 2


def test_the_half_line_after_a_new_break_is_no_heading():
    paragraph = (
        "Meanwhile,\nMarta walked down to the quay with the letter in her hand, and there\n"
        "she waited for the boat until the lamps were lit along the wall and\n"
        "the last of the men had gone home from the nets to sleep."
    )
    assert len(find_spans("\n\n".join([paragraph] * 10).removeprefix("Meanwhile,\n"))) == 10
