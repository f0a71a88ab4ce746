"""Japanese keeps its habits in every format."""

from xml.etree import ElementTree

import pytest
from archives import divide, docx, unpack
from standin import convert

OLD = ["　朝だ。", "　雨だ。「行く？」「うん」", "「傘は？」彼は黙った。"]
NEW = ["　朝だ。", "　雨だ。", "「行く？」", "「うん」", "「傘は？」", "　彼は黙った。"]
SPELLINGS = {
    "text": "\n".join,
    "markdown": "\n\n".join,
    "html": lambda paragraphs: "\n".join(f"<p>{text}</p>" for text in paragraphs),
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_narrative_is_indented_as_the_file_does_and_speech_is_not(kind):
    spell = SPELLINGS[kind]
    assert convert(spell(OLD), kind) == spell(NEW)


def test_a_word_document_is_indented_likewise():
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in OLD)
    root = ElementTree.fromstring(unpack(divide(docx(body), "docx"))["word/document.xml"])
    assert ["".join(paragraph.itertext()) for paragraph in root.iterfind(".//{*}p")] == NEW


def test_a_wrap_in_html_is_no_space():
    page = "<p>窓の外を\n  <b>眺め</b>\r\nながら考えた。\n雨の New\nYork だ。</p>"
    assert convert(page, "html", "text") == "窓の外を眺めながら考えた。\n\n雨の New York だ。\n"
    assert convert(page, "html") == page.replace("。\n", "。</p>\n<p>")


def test_a_speaker_is_named_with_no_space():
    cues = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}：はい。\n\n"
        for n, name in enumerate(["田中", "佐藤", "田中"], 1)
    )
    assert convert(cues, "srt", "text").split() == ["田中：はい。", "佐藤：はい。", "田中：はい。"]
