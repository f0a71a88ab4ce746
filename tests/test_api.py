import subprocess
import sys

import pytest
from standin import StandIn, sentences

import alinea
from alinea import api


def test_importing_is_cheap():
    check = "import sys, alinea; assert not {'numpy', 'onnxruntime', 'tqdm'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_every_public_name_resolves():
    assert all(getattr(alinea, name).__name__ == name for name in alinea.__all__)
    assert not hasattr(alinea, "splat")


def test_a_model_is_loaded_once(monkeypatch):
    made = []
    monkeypatch.setattr(api, "Segmenter", lambda model: made.append(model) or StandIn())
    for text in sentences(0, 3):
        assert alinea.split_text(text, model="only this test's") == text
    assert made == ["only this test's"]


def test_plain_text_goes_straight_to_the_segmenter():
    class Echo:
        def split(self, text, **options):
            return [text, options]

    assert alinea.split("\ud800", model=Echo(), max_words=9) == ["\ud800", {"max_words": 9}]


def test_markdown_paragraphs_are_slices_of_the_source():
    text = "\ufeff# Boats\n\nOne *sails*. [Two. Row.](a)\n\n```\nA. B.\n```\n"
    paragraphs = alinea.split(text, model=StandIn(), format="markdown")
    expected = ["# Boats", "One *sails*.", "[Two. Row.](a)", "```\nA. B.\n```"]
    assert [p.text for p in paragraphs] == [text[p.start : p.end] for p in paragraphs] == expected


def test_other_formats_count_offsets_in_their_text():
    page = "<h1>Boats</h1><p>One <i>sails. Two</i> row.</p>"
    text = alinea.split_text(page, model=StandIn(), format="html", to="text")
    paragraphs = alinea.split(page, model=StandIn(), format="html")
    assert [text[p.start : p.end] for p in paragraphs] == ["Boats", "One sails.", "Two row."]


def test_a_file_is_returned_saved_or_replaced(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("> One. Two.")
    divided = b"> One.\n>\n> Two."
    assert alinea.split_file(path, model=StandIn()) == alinea.Output(divided, "markdown", 1)
    alinea.split_file(path, tmp_path / "b.txt", model=StandIn())
    assert (tmp_path / "b.txt").read_text() == "One.\n\nTwo.\n"
    with pytest.raises(alinea.OptionError, match="is an input"):
        alinea.split_file(path, path, model=StandIn())
    with pytest.raises(alinea.OptionError, match="would turn"):
        alinea.split_file(path, in_place=True, to="html", model=StandIn())
    alinea.split_file(path, in_place=True, model=StandIn())
    assert path.read_bytes() == divided


@pytest.mark.parametrize(
    ("text", "keywords", "error"),
    [
        ("One.", {"format": "latex"}, alinea.OptionError),
        ("One.", {"format": "docx"}, alinea.OptionError),
        ("One.", {"to": "epub"}, alinea.OptionError),
        ("One.", {"max_wrods": 3}, TypeError),
        (b"One.", {}, alinea.InputError),
        ("\ud800", {}, alinea.InputError),
    ],
    ids=range(6),
)
def test_mistakes_are_named(text, keywords, error):
    with pytest.raises(error):
        alinea.split_text(text, model=StandIn(), **keywords)
