import html
import json
import random
import re

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from standin import StandIn, convert

from alinea.blocks import Block, Break
from alinea.formats.document import Document, Part, Role, Settings, Timing
from alinea.formats.writers import WRITERS

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
AWKWARD = [
    *["<script>", "&amp;", "&#65;", "*a*", "_b_", "__", "snake_case", "`c`", "[a](b)", "![a](b)"],
    *["[a]:", "#", "##", "-", "+", "1.", "2)", ">", "~~d~~", "\\", "$x$", "$$", "---", "=", "word"],
]
ARTICLE = "# Boats\n\nOne\nsails. Two *row*.\n\n> Aye. Nay.\n\n3. Oars. Sails.\n   - Rope\n\n<hr>\n"
TALK = Document(
    [
        Part(
            Block("Hello. We begin."),
            speaker="<Host>",
            timings=[Timing(0, 1.5, 2), Timing(7, 3725, 3726), Timing(10, 3726, 3727.5)],
        )
    ]
)


def shown(page):
    body = page.split("</title>")[-1]
    return html.unescape(
        re.sub(r"</?(p|h[1-6]|ul|li|blockquote|br ?/?|pre|code)>", " ", body)
    ).split()


@pytest.mark.parametrize("role", Role)
def test_text_stays_text(role):
    chance = random.Random(role.value)
    for _ in range(150):
        words = chance.choices(AWKWARD, k=chance.randint(1, 6))
        text = "".join(word + chance.choice(["  ", " ", "\n"]) for word in words).strip()
        document = Document([Part(Block(text), role)], title="<script>")
        breaks = StandIn(chance.random()).divide([document.parts[0].block])
        page = WRITERS["html"][0](document, breaks, Settings())
        assert shown(page) == words and "<script>" not in page
        rendered = RENDERER.render(WRITERS["markdown"][0](document, breaks, Settings()))
        assert shown(rendered) == words
        assert role is Role.VERBATIM or "<code>" not in rendered


def test_structure_survives_as_text_and_html():
    assert convert(ARTICLE, "markdown", to="text") == (
        "Boats\n\nOne sails.\n\nTwo row.\n\n"
        "Aye.\n\nNay.\n\n3. Oars.\n\nSails.\n\n  - Rope\n\n<hr>\n"
    )
    assert convert(ARTICLE, "markdown", to="html").split("</title>")[1].replace("\n", "") == (
        "<h1>Boats</h1><p>One sails.</p><p>Two row.</p><blockquote><p>Aye.</p></blockquote>"
        '<blockquote><p>Nay.</p></blockquote><ol><li value="3"><p>Oars.</p><p>Sails.</p>'
        "<ul><li><p>Rope</p></li></ul></li></ol><pre>&lt;hr&gt;</pre>"
    )


def test_plain_headings_and_items_become_markdown():
    text = "Boats\n\nBring these. All of them:\n\n• rope\n2) lamps\n(a) a map\n"
    assert convert(text, to="markdown") == (
        "## Boats\n\nBring these.\n\nAll of them:\n\n- rope\n\n2) lamps\n\n- (a) a map\n"
    )


def test_json_gives_code_point_offsets_and_scores():
    assert json.loads(convert("\ufeff😀 One. Two.\r\n\r\nThree.", to="json")) == {
        "paragraphs": [
            {"text": "😀 One.", "start": 0, "end": 6, "score": 1.0},
            {"text": "Two.", "start": 7, "end": 11, "score": 0.75},
            {"text": "Three.", "start": 15, "end": 21, "score": 1.0},
        ]
    }
    assert json.loads(convert("", to="json")) == {"paragraphs": []}


def test_a_transcript_names_its_speaker_once_a_turn():
    def written(format):
        return WRITERS[format][0](TALK, [[Break(6, 7, 0.5)]], Settings(timestamps=True))

    assert written("text") == "[00:00:01] <Host>: Hello.\n\n[01:02:05] We begin.\n"
    assert written("markdown") == "[00:00:01] **\\<Host>:** Hello.\n\n[01:02:05] We begin.\n"
    assert "<b>&lt;Host&gt;:</b> Hello." in written("html")
    assert json.loads(written("json"))["paragraphs"] == [
        {"text": "Hello.", "start": 1.5, "end": 2, "speaker": "<Host>", "score": 1.0},
        {"text": "We begin.", "start": 3725, "end": 3727.5, "speaker": "<Host>", "score": 0.5},
    ]
