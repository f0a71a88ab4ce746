import gzip
import json
import lzma

import pytest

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
