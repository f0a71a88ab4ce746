"""Runs the manual's examples, on small files with the names that they use."""

import json
import re
import shlex
from pathlib import Path

import archives
import pytest

from alinea.cli.main import main

ROOT = Path(__file__).parents[1]
CAPTIONS = "1\n00:00:01,000 --> 00:00:04,000\nThe tide turned at four. We rowed back.\n"
JAPANESE = "朝から雨が降っていた。「遅かったね」「バスが来なかったんだ」と私は言った。"
RUNNABLE = re.compile(r"^alinea (?:split|review|evaluate) .*", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def text(wall, tmp_path, monkeypatch):
    text = wall[: wall.index(". ", 900) + 1]
    paragraphs = re.split(r"(?<=\.) ", text)
    record = json.dumps({"paragraphs": paragraphs, "body": text, "source": "mine"})
    files = {
        **dict.fromkeys(["wall.txt", "draft.txt", "notes.md", "chapter.md"], text),
        **dict.fromkeys(["test.jsonl", "books.jsonl", "news.jsonl"], record),
        **dict.fromkeys(["chapters/1.md", "chapters/2.md"], "\n\n".join(paragraphs * 2)),
        "pages.jsonl": json.dumps({"body": text}),
        "theirs.jsonl": json.dumps({"paragraphs": [text]}),
        "原稿.txt": JAPANESE,
        "talk.srt": CAPTIONS,
        "meeting.vtt": "WEBVTT\n\n" + CAPTIONS.replace(",000", ".000"),
        "page.html": f"<p>{text}</p>",
        "book.epub": archives.epub(f"<p>{text}</p>"),
        "draft.docx": archives.docx(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"),
    }
    monkeypatch.chdir(tmp_path)
    Path("chapters").mkdir()
    for name, content in files.items():
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    Path("my-model").symlink_to(ROOT / "tests" / "stored" / "format-1")
    return text


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/{n}.md" for n in ("python", "command", "review", "evaluation"))]
)
def test_the_python_runs(page, text):
    examples = blocks(page, "python")
    assert examples
    for code in examples:
        exec(code, {"text": text, "captions": CAPTIONS})


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "README.ja.md",
        *(f"docs/{n}.md" for n in ("command", "documents", "transcripts", "review", "evaluation")),
    ],
)
def test_the_commands_run(page, text):
    lines = RUNNABLE.findall("\n".join(blocks(page, "sh")))
    assert lines
    for line in lines:
        words = shlex.split(line.split(" > ")[0], comments=True)[1:]
        arguments = [str(a) for w in words for a in (Path().glob(w) if "*" in w else [w])]
        assert main(arguments) in ((0, 1) if "--check" in words else (0,)), line


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
