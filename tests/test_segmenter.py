"""The bundled models, through the public API."""

import re
import subprocess
import sys
import textwrap
from itertools import count, islice, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import alinea

WALL = (Path(__file__).parents[1] / "examples" / "wall.txt").read_text("utf-8").strip()
FRAGMENTS = [
    *("Word", "word", "Mr.", "3.5", ". ", "! ", '"', "“", "” ", "--", "—", " ", "\n", "\r\n\r\n"),
    *("👩‍👩‍👧", "e\u0301", "\x00", "\x1c", "\u200b", "\ud800", "[SEP]", "<mask>", "。", "「雨」"),
    *("It was late. The door was shut. ", "and so we went on and on " * 9),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=60).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.fixture(scope="module")
def segmenter():
    return alinea.Segmenter()


def assert_whole(text, paragraphs):
    edges = [0, *(edge for p in paragraphs for edge in (p.start, p.end)), len(text)]
    assert edges == sorted(edges)
    assert all(not text[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True))
    for paragraph in paragraphs:
        assert (
            paragraph.text == text[paragraph.start : paragraph.end] == paragraph.text.strip() != ""
        )
        assert 0 <= paragraph.score <= 1


def words_of(paragraphs):
    return [re.findall(r"\w+", paragraph.text) for paragraph in paragraphs]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\r\n\r\n",
        "👩‍👩‍👧 " * 99,
        "x" * 50_000,
        "no full stop " * 900,
        f"{WALL} [SEP] <mask> Yes.",
    ],
    ids=["empty", "line ends", "emoji", "one word", "no full stop", "special tokens"],
)
def test_odd_text_is_kept_whole(segmenter, text):
    assert_whole(text, segmenter.split(text))


@pytest.mark.filterwarnings("ignore::alinea.LanguageWarning")
@seeded
@given(text=TEXTS, length=st.sampled_from([0.2, 1.0]))
def test_no_character_is_changed_or_lost(segmenter, text, length):
    assert_whole(text, segmenter.split(text, length=length))


@pytest.mark.filterwarnings("ignore::alinea.LanguageWarning")
@seeded
@given(text=TEXTS, most=st.integers(1, 30))
def test_max_words_always_holds(segmenter, text, most):
    line = " ".join(text.split())
    paragraphs = segmenter.split(line, max_words=most)
    assert_whole(line, paragraphs)
    assert all(len(paragraph.text.split()) <= most for paragraph in paragraphs)


def test_a_wall_is_divided_where_a_writer_would(segmenter):
    openings = {" ".join(p.text.split()[:3]) for p in segmenter.split(WALL)}
    assert {"The crossing took", "The lighthouse was", "I climbed the", '"And if I'} <= openings
    assert len(openings) < 22


def test_unpunctuated_speech_is_divided_unasked(segmenter):
    spoken = " ".join(re.findall(r"[\w']+", WALL.lower()))
    assert 4 <= len(segmenter.split(spoken)) <= 25


def test_its_own_output_is_left_alone(segmenter):
    once = [p.text for p in segmenter.split(WALL)]
    assert [p.text for p in segmenter.split("\n\n".join(once))] == once


def test_a_wall_among_paragraphs_is_divided_and_the_rest_stays(segmenter):
    around = ["A heading", "It began simply. Nobody asked why.", "That was all. We went home."]
    found = [p.text for p in segmenter.split("\n\n".join([*around[:2], WALL, around[2]]))]
    assert [*found[:2], found[-1]] == around
    assert len(found) > 10


def test_hard_wraps_are_not_breaks(segmenter):
    wrapped = textwrap.fill(WALL, 60, break_on_hyphens=False)
    assert words_of(segmenter.split(wrapped)) == words_of(segmenter.split(WALL))


def test_typography_does_not_move_breaks(segmenter):
    straight = WALL.replace(", and", "--and").replace("I am.", "I am--")
    curly = re.sub(r'(?<!\S)"', "“", straight).translate(str.maketrans("\"'", "”’"))
    assert words_of(segmenter.split(curly.replace("--", "—"))) == words_of(
        segmenter.split(straight)
    )


def test_min_and_max_hold_together(segmenter):
    sizes = [len(p.text.split()) for p in segmenter.split(WALL, min_words=40, max_words=90)]
    assert min(sizes) >= 40
    assert max(sizes) <= 90


def test_min_words_gives_way_to_old_breaks(segmenter):
    assert segmenter.split(f"Yes.\n\n{WALL}", min_words=40)[0].text == "Yes."


def test_max_size_holds_in_the_callers_measure(segmenter):
    def size(text):
        return len(re.findall(r"\w+|\S", text))

    assert max(size(p.text) for p in segmenter.split(WALL, max_size=15, size=size)) <= 15


def test_length_moves_smoothly(segmenter):
    counts = [len(segmenter.split(WALL, length=2.0**power)) for power in range(-3, 5)]
    assert all(a >= b for a, b in pairwise(counts))
    assert len(set(counts)) >= 5


def test_gaps_hold_the_breaks_and_their_scores(segmenter):
    chances = {gap.offset: gap.probability for gap in segmenter.gaps(WALL)}
    assert all(chances[p.start] == pytest.approx(p.score) for p in segmenter.split(WALL)[1:])


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_company_and_threads_change_nothing(segmenter, threads):
    texts = [WALL, "", f"{WALL} " * 4, "Short. Very short.", WALL[300:]]
    together = alinea.Segmenter(threads=threads).split_many(texts)
    assert list(together) == [segmenter.split(text) for text in texts]


def test_split_many_is_lazy(segmenter):
    endless = (f"Number {n} came. It went." for n in count())
    first = islice(segmenter.split_many(endless), 3)
    assert [paragraphs[0].text.split()[1] for paragraphs in first] == ["0", "1", "2"]


def test_a_missing_record_is_empty_and_an_odd_one_is_named(segmenter):
    found = segmenter.split_many(["雨だ。", None, float("nan"), "Dry."])
    assert [len(paragraphs) for paragraphs in found] == [1, 0, 0, 1]
    with pytest.raises(alinea.InputError, match=r"texts\[1\]: expected a string, not bytes"):
        list(segmenter.split_many(["Dry.", b"Wet."]))


def test_what_is_no_text_is_refused(segmenter):
    with pytest.raises(alinea.InputError, match="not bytes"):
        segmenter.split(b"Bytes.")
    with pytest.raises(alinea.InputError, match="use split"):
        segmenter.split_many("One text.")


def test_running_needs_neither_torch_nor_the_hub():
    script = f"import alinea, sys; alinea.split({WALL!r}); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "onnxruntime" in run.stdout.split()
    assert not {"torch", "transformers", "onnx", "huggingface_hub"} & set(run.stdout.split())
