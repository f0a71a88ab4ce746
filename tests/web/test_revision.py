"""The page's two routes: what it is told of a file, and what becomes of the writer's changes."""

import json
import random
import textwrap
from itertools import pairwise

import pytest
from archives import docx, epub, texts, unpack
from standin import sentences

import alinea

PARAGRAPHS = ["🙂 " + " ".join(sentences(seed, 5)) for seed in range(8)]
HTML = "".join(f'<p class="body"><em>{text}</em></p>\n' for text in PARAGRAPHS)
WORD = "".join(f"<w:p><w:r><w:rPr><w:i/></w:rPr><w:t>{t}</w:t></w:r></w:p>" for t in PARAGRAPHS)
WRAPPED = "\n\n".join(textwrap.fill(text, 70) for text in PARAGRAPHS)
FILES = {
    "text": ("a.txt", WRAPPED.replace("\n", "\r\n").encode("utf-16")),
    "markdown": ("a.md", "\n>\n".join(f"> {text}" for text in PARAGRAPHS).encode()),
    "html": ("a.html", HTML.encode()),
    "epub": ("a.epub", epub(HTML, HTML)),
    "docx": ("a.docx", docx(WORD)),
}


def read(http, file):
    """Every message, merged as the page merges them."""
    merged = {"types": [], "stops": {}}
    for line in http.post("/desk/read", files={"file": file}).content.splitlines():
        message = json.loads(line)
        merged["types"].append(message["type"])
        merged |= message | {"stops": merged["stops"] | message.get("stops", {})}
    return merged


def write(http, file, splits=(), joins=(), **fields):
    changes = json.dumps({"splits": splits, "joins": joins})
    return http.post("/desk/write", files={"file": file, "changes": ("c", changes)}, data=fields)


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize("seed", range(3))
def test_any_choice_of_breaks_is_written_into_the_file(http, format, seed):
    told = read(http, FILES[format])
    old = {part["start"] for part in told["parts"]}
    toggled = set(random.Random(seed).sample(told["gaps"], len(told["gaps"]) // 2))
    splits, joins = sorted(toggled - old), sorted(toggled & old)
    assert splits and joins and not told["locked"]
    bounds = pairwise([*sorted(old ^ toggled), None])
    expected = [told["text"][start:end].split() for start, end in bounds]

    written = write(http, FILES[format], splits, joins).content
    found = (
        written.decode("utf-16").split("\r\n\r\n") if format == "text" else texts(written, format)
    )
    assert [text.split() for text in found] == expected
    copied = write(http, FILES[format], splits, joins, as_text=True).text
    assert [text.split() for text in copied.split("\n\n")] == expected
    if format == "docx":
        body = unpack(written)["word/document.xml"]
        assert body.count(b"<w:r>") == body.count(b"<w:i/>")
    if format == "html":
        assert written.count(b'<p class="body"><em>') == len(expected)


def test_the_slider_has_the_library_s_breaks_and_the_first_page_comes_first(http):
    wall = "🙂 " + " ".join(sentences(0, 300))
    told, segmenter = read(http, ("a.txt", wall.encode())), alinea.Segmenter()
    types = [kind for kind in told["types"] if kind != "progress"]
    assert types[:3] + types[-1:] == ["text", "opening", "scores", "done"]
    for stop, length in {"-6": 0.25, "3": 2}.items():
        starts = [paragraph.start for paragraph in segmenter.split(wall, length=length)]
        assert [position for position, _ in told["stops"][stop]["divide"]] == starts[1:]
    reviews = [{position for position, _ in told["stops"][str(n)]["review"]} for n in range(-6, 7)]
    assert reviews[6] == {suggestion.start for suggestion in segmenter.review(wall)}
    assert all(fewer <= more for fewer, more in pairwise(reviews))


def test_no_break_is_offered_or_taken_inside_a_link_or_at_a_heading(http):
    file = ("a.md", b"# Tide. Tables\n\nIt rose. See [the log. It is wet](log.md). We left.\n")
    told = read(http, file)
    assert [told["text"][gap : gap + 3] for gap in told["gaps"]] == ["See", "We "]
    for position in (-1, 0, 6, told["text"].index("It is"), 999):
        assert write(http, file, splits=[position]).status_code == 422
    assert write(http, file, joins=[told["parts"][1]["start"]]).status_code == 422


def test_a_join_is_refused_where_it_would_cost_a_line_break(http):
    file = ("a.html", (HTML + f"<p>{PARAGRAPHS[0]}<br>{PARAGRAPHS[1]}</p>").encode())
    told = read(http, file)
    second = told["parts"][1]["start"]
    assert second in told["locked"]
    assert write(http, file, joins=[second]).status_code == 422
    assert write(http, file).content == file[1]


def test_a_script_that_no_model_knows_is_said_to_be_so(http):
    told = read(http, ("a.txt", ("Το πλοίο έφυγε πριν την αυγή. " * 20).encode()))
    assert "No model knows" in told["notice"]
    assert told["gaps"]
