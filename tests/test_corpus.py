import gzip
import json
import lzma

import pytest
from archives import docx, epub

from alinea.corpus import Sample, read_corpus
from alinea.errors import InputError

RECORD = {"id": 7, "lang": "fr", "source": "s", "author": "a", "paragraphs": ["Un.", "Été."]}
LINE = json.dumps(RECORD, ensure_ascii=False).encode() + b"\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINE),
        ("a.jsonl", b"\xef\xbb\xbf" + LINE.replace(b"\n", b"\r\n\r\n")),
        ("a.jsonl.xz", lzma.compress(LINE)),
        ("a.jsonl.gz", gzip.compress(LINE)),
    ],
    ids=["plain", "windows", "xz", "gz"],
)
def test_reads_json_lines(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_corpus(tmp_path / name)) == [Sample("7", ["Un.", "Été."], "fr", "s", "a")]


def test_blank_paragraphs_and_documents_are_skipped(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"paragraphs": [" "]}\n{"paragraphs": ["", " One. "]}\n')
    assert list(read_corpus(path)) == [Sample("a.jsonl:2", ["One."])]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", LINE + b"{oops", "line 2 is not JSON"),
        ("a.jsonl", b"[" * 100_000, "line 1 is not JSON"),
        ("a.jsonl", b'{"text": "One."}', 'line 1 needs "paragraphs"'),
        ("a.jsonl", b'{"paragraphs": [1]}', 'line 1 needs "paragraphs"'),
        ("a.jsonl", LINE.decode().encode("cp1252"), "not UTF-8"),
        ("a.jsonl.xz", lzma.compress(LINE)[:-9], "cannot be read"),
        ("a.jsonl.gz", LINE, "cannot be read"),
    ],
    ids=["broken", "deep", "no-field", "numbers", "cp1252", "cut-off", "not-gzip"],
)
def test_bad_files_are_named(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: {message}"):
        list(read_corpus(tmp_path / name))


def test_a_folder_tree_is_read_in_order(tmp_path):
    word = docx("".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in ("One.", "Two.")))
    files = {
        "books/b.epub": epub("<h1>Title</h1><p>Three.</p><p><em>Four</em>.</p>"),
        "books/old/a.docx": word,
        "a.md": b"# Title\n\nFive is\nwrapped.\n\n```\ncode\n```\n\n> Six.\n",
        "c.jsonl.gz": gzip.compress(LINE),
        "books/~$a.docx": b"lock",
        ".git/a.txt": b"Hidden.",
        "cover.png": b"\x89PNG",
        "meta.json": b"{}",
        "empty.txt": b"",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert list(read_corpus(tmp_path)) == [
        Sample("a.md", ["Five is wrapped.", "Six."]),
        Sample("books/b.epub", ["Three.", "Four."], source="books"),
        Sample("books/old/a.docx", ["One.", "Two."], source="books"),
        Sample("7", ["Un.", "Été."], "fr", "s", "a"),
    ]
    assert list(read_corpus(tmp_path / "books/old/a.docx")) == [Sample("a.docx", ["One.", "Two."])]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "holds no paragraphs"),
        ("missing.txt", "cannot be read"),
        ("missing.jsonl", "cannot be read"),
        ("talk.srt", "no author's paragraphs"),
    ],
)
def test_what_is_no_corpus_is_refused(tmp_path, name, message):
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nOne.\n")
    with pytest.raises(InputError, match=message):
        list(read_corpus(tmp_path / name))
