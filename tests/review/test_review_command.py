import io
import json
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from archives import docx, epub, xhtml
from reviewer import Sure, faulty, sound

from alinea import Segmenter
from alinea.cli import shaping
from alinea.cli.main import main

TEXT = "\n\n".join(faulty()) + "\n"
PAGE = "\n".join(f"<p>{text}</p>" for text in faulty()).replace("Soon it c", "<i>Soon</i> it c")
ONE, TWO = "The ferry left before dawn.", "Nobody saw it go."


def word(text, properties=""):
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


def mended(text, between):
    text = text.replace(" Soon it cleared", f"{between}Soon it cleared")
    return text.replace(f"{between}Gulls", " Gulls")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shaping, "Segmenter", Sure)
    Path("draft.txt").write_text(TEXT)
    Path("sound.txt").write_text("\n\n".join(sound()))


@pytest.fixture
def run(capsysbinary):
    def run(line, content=None):
        if content is not None:
            data = content if isinstance(content, bytes) else content.encode()
            Path(line.split()[0]).write_bytes(data)
        status = main(["review", *line.split()])
        streams = capsysbinary.readouterr()
        return status, *(stream.decode(errors="surrogateescape") for stream in streams)

    return run


@pytest.fixture
def found(run):
    return lambda line, content: json.loads(run(f"{line} --to json", content)[1])["suggestions"]


def test_lines_like_a_linters(run):
    status, out, err = run("draft.txt sound.txt")
    split, join = out.splitlines()
    column = faulty()[3].index("Soon it cleared") + 1
    assert re.fullmatch(rf"draft.txt:7:{column}: split \(\d\d%\): ….+ ¶ Soon it cleared.+…", split)
    assert re.fullmatch(r"draft.txt:17:1: join \(\d\d%\): ….+ water. ¶ Gulls followed .+", join)
    assert (status, err) == (0, "2 suggestions in 2 files\n")


def test_check_fails_only_on_suggestions(run):
    assert run("sound.txt --check") == (0, "", "no suggestions in 1 file\n")
    assert run("sound.txt draft.txt --check -q")[::2] == (1, "")


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert run("-")[1].startswith("standard input:7:")


@pytest.mark.parametrize(
    ("name", "source", "encoding"),
    [
        ("a.txt", TEXT.replace("\n", "\r\n").replace("rained", "rained 😀"), "utf-16"),
        ("a.txt", TEXT.replace("rained", "rained on the café roof"), "cp1252"),
        ("a.md", "# Title\n\n" + TEXT.replace("rained", "**rained** &amp; [blew](x)"), "utf-8"),
        ("a.md", "> " + TEXT.replace("\n", "\n> "), "utf-8-sig"),
        ("a.html", xhtml(PAGE.replace("rained", "rained &amp; blew")), "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_lines_and_columns_point_at_the_words_in_the_file(found, name, source, encoding):
    split, join = found(name, source.encode(encoding))
    lines = source.splitlines()
    for each, words in ((split, "Soon.{1,8}cleared"), (join, "Gulls")):
        assert re.match(words, lines[each["line"] - 1][each["column"] - 1 :])


def test_places_in_a_book_name_the_chapter(run):
    lines = run("a.epub", epub(f"<p>{sound()[0]}</p>", PAGE))[1].splitlines()
    assert lines[1].startswith("a.epub/book/text/é 1.xhtml:11:4: join")


def test_places_in_word_count_paragraphs(found):
    split, join = found("a.docx", docx("".join(map(word, faulty()))))
    assert (split["line"], split["column"]) == (4, faulty()[3].index("Soon it cleared") + 1)
    assert (join["line"], join["column"]) == (9, 1)


def test_records_are_reviewed_apart(found):
    records = "\n".join(json.dumps({"body": text}) for text in (ONE, TWO, TEXT))
    split, join = found("a.jsonl --field body", records)
    assert (split["line"], join["line"], join["after"]) == (3, 3, "Gulls followed it home.")


def test_a_transcript_is_split_at_a_time_and_its_turns_are_never_joined(run):
    cues = [f"<v Marta>{text}" for text in sound(2)] + [f"<v Oskar>{TWO}"]
    timed = (f"0{n}:00.000 --> 0{n}:59.900\n{cue}\n\n" for n, cue in enumerate(cues))
    (line,) = run("a.vtt --confidence 1e-9", "WEBVTT\n\n" + "".join(timed))[1].splitlines()
    assert ": split at 00:01:00 (" in line


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.md", f"{ONE}\n\n{TWO}", 1),
        ("a.md", f"> {ONE}\n>\n> {TWO}", 1),
        ("a.md", f"{ONE}\n\n## It goes on.\n\n{TWO}", 0),
        ("a.md", f"{ONE}\n\n---\n\n{TWO}", 0),
        ("a.md", f"{ONE}\n\n> {TWO}", 0),
        ("a.md", f"- {ONE}\n\n- {TWO}\n\n{ONE}", 0),
        ("a.md", f"{ONE}\n\n![](boat.png)\n\n{TWO}", 0),
        ("a.html", f"<p>{ONE}</p>\n<p>{TWO}</p>", 1),
        ("a.html", f"<p>{ONE}</p><hr><p>{TWO}</p>", 0),
        ("a.html", f"<p>{ONE}</p><p>&nbsp;</p><p>{TWO}</p>", 0),
        ("a.html", f"<p>{ONE}</p><p><br>{TWO}</p>", 0),
        ("a.html", f"<p>{ONE}</p><p class=new-scene>{TWO}</p>", 0),
        ("a.html", f"<ul><li>{ONE}<li>{TWO}</ul>", 0),
        ("a.html", f"<table><tr><td>{ONE}<td>{TWO}</table>", 0),
        ("a.epub", epub(f"<p>{ONE}</p>", f"<p>{TWO}</p>"), 0),
        ("a.docx", docx(word(ONE) + word(TWO)), 1),
        ("a.docx", docx(word(ONE) + "<w:p/>" + word(TWO)), 0),
        ("a.docx", docx(word(ONE) + word(TWO, "<w:pPr><w:pageBreakBefore/></w:pPr>")), 0),
        ("a.docx", docx(word(f'{ONE}</w:t><w:br w:type="page"/><w:t>') + word(TWO)), 0),
        ("a.txt", "舟《ふね》は出た。\n誰も見ていない。", 1),
        ("a.txt", "舟《ふね》は出た。\n［＃改ページ］\n誰も見ていない。", 0),
    ],
    ids=lambda value: None if isinstance(value, int) else ascii(value[-24:]),
)
def test_joins_heed_the_structure_of_each_format(found, name, content, count):
    assert [each["action"] for each in found(f"{name} --confidence 1e-12", content)] == [
        "join"
    ] * count


@pytest.mark.skipif(not shutil.which("git"), reason="needs git to apply the patch")
@pytest.mark.parametrize(
    ("name", "source", "between", "encoding"),
    [
        ("a.txt", TEXT.rstrip(), "\n\n", "utf-8-sig"),
        ("a.txt", TEXT.replace("\n\n", "\r\n\t").replace("rained", "rainéd"), "\r\n\t", "cp1252"),
        ("a.md", "> " + TEXT.rstrip().replace("\n\n", "\n>\n> "), "\n>\n> ", "utf-8"),
    ],
    ids=["text", "windows", "markdown"],
)
def test_the_diff_is_a_patch(run, name, source, between, encoding):
    run(f"{name} -o mend.patch", source.encode(encoding))
    subprocess.run(["git", "apply", "mend.patch"], check=True, capture_output=True)
    assert Path(name).read_bytes() == mended(source, between).encode(encoding)


def test_the_diff_names_a_file_from_the_working_folder(run):
    assert run(f"{Path('draft.txt').resolve()} --to diff")[1].startswith("--- a/draft.txt")


def test_the_diff_of_another_format_is_of_its_text(run):
    added = re.findall(r"^\+(\w.*)", run("a.html --to diff", PAGE)[1], re.MULTILINE)
    paragraphs = mended(TEXT, "\n\n").splitlines()
    assert added == [text for text in paragraphs if text and text not in faulty()]


def test_the_page_needs_nothing_else_and_keeps_text_as_text(run):
    run("<a>.txt -o report.html", TEXT.replace("Gulls", "Gulls <script>go()</script>"))
    tags, words, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, *dict(attributes)))
    parser.handle_data = words.append
    parser.feed(Path("report.html").read_text("utf-8"))
    assert tags.count(("article", "class")) == 2
    assert not {"script", "a", "src", "href"} & {name for tag in tags for name in tag}
    assert "<a>.txt" in words and any("<script>go()" in text for text in words)


def test_a_document_cannot_steer_the_terminal(run):
    out = run("a.txt", TEXT.replace("Gulls", "Gulls \x1b[2J"))[1]
    assert "Gulls" in out and "\x1b" not in out


def test_one_bad_file_stops_no_other(run):
    status, out, err = run("a.txt gone.txt draft.txt --to json", b"%PDF-1.7")
    assert (status, len(json.loads(out)["suggestions"])) == (1, 2)
    assert [line.split(":")[1] for line in err.splitlines()[:2]] == [" a.txt", " gone.txt"]


def test_nothing_is_overwritten_by_mistake(run):
    assert run("draft.txt -o draft.txt")[0] == run("draft.txt --confidence 60")[0] == 2
    assert run("draft.txt -o report.docx")[0] == 2
    assert run("gone.txt -o draft.txt")[0] == 1
    assert Path("draft.txt").read_text() == TEXT


def test_a_language_warning_is_one_plain_line(run, monkeypatch):
    monkeypatch.setattr(shaping, "Segmenter", Segmenter)
    status, _, err = run("a.txt -q", "เรือออกก่อนรุ่งสาง. ไม่มีใครเห็น.\n\n" * 9)
    assert status == 0 and re.fullmatch("alinea: no model was trained on [^\n]*\n", err)
