from itertools import pairwise

import pytest

from alinea.corpus import Sample
from alinea.evaluation.cases import Setting, present
from alinea.evaluation.systems import rule

SAMPLE = Sample("a", ["It's late,\n  Tom.", "* * *", "“Go!”"])


@pytest.mark.parametrize(
    ("sample", "setting", "text", "breaks"),
    [
        (SAMPLE, Setting.FLAT, "It's late, Tom. * * * “Go!”", [16, 22]),
        (SAMPLE, Setting.UNPUNCTUATED, "it's late tom go", [14]),
        (SAMPLE, Setting.INTACT, "It's late, Tom.\n\n* * *\n\n“Go!”", []),
        (Sample("a", ["雨だ。", "「帰ろう」"]), Setting.FLAT, "雨だ。「帰ろう」", [3]),
    ],
)
def test_presentation(sample, setting, text, breaks):
    case = present(sample, setting)
    assert (case.text, case.breaks) == (text, breaks)


def test_documents_with_nothing_to_score_have_no_spans():
    assert not present(Sample("a", ["* * *"]), Setting.UNPUNCTUATED).spans
    assert not present(Sample("a", ["One."] * 8), Setting.WALLS).spans


@pytest.mark.parametrize("size", [9, 10, 23, 200])
@pytest.mark.parametrize("seed", range(5))
def test_walls_are_five_paragraphs_well_apart(size, seed):
    paragraphs = [f"P{number}." for number in range(size)]
    case = present(Sample("a", paragraphs), Setting.WALLS, seed)
    blocks = [block.split() for block in case.text.split("\n\n")]
    walls = [index for index, block in enumerate(blocks) if len(block) > 1]
    assert case.text.split() == paragraphs
    assert [case.text[start:end].split() for start, end in case.spans] == [blocks[i] for i in walls]
    assert {len(blocks[index]) for index in walls} == {5}
    assert walls[0] >= 2
    assert walls[-1] < len(blocks) - 2
    assert all(after - before > 8 for before, after in pairwise(walls))
    assert [case.text[offset - 1 : offset + 1] for offset in case.breaks] == [" P"] * 4 * len(walls)


def test_walls_follow_the_seed_and_not_the_name():
    paragraphs = [f"P{number}." for number in range(200)]
    first, renamed, other = (
        present(Sample(name, paragraphs), Setting.WALLS, seed).text
        for name, seed in [("a", 0), ("b", 0), ("a", 1)]
    )
    assert first == renamed != other


@pytest.mark.parametrize(
    "marked",
    [
        "One. Two: Mr. Hyde. Three. |Four. Five. Six. |Seven.",
        "One. |“Two.” |Three. Four. Five. |Six.",
        "One. Two.\n\n|Three. Four. Five. |Six.",
        "一。|「二」|「三」",
        "",
    ],
)
def test_the_rule(marked):
    [starts] = rule([marked.replace("|", "")])
    assert [start + index for index, start in enumerate(starts)] == [
        offset for offset, character in enumerate(marked) if character == "|"
    ]
