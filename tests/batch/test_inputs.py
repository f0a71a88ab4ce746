import bz2
import datetime
import decimal
import gzip
import json
import lzma
import os
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import SUBTITLES, as_lines, batch, contents, read_lines, records
from standin import StandIn, convert

from alinea.batch import slices, worker
from alinea.errors import OptionError

CODECS = {
    "": (bytes, bytes),
    ".gz": (gzip.compress, gzip.decompress),
    ".bz2": (bz2.compress, bz2.decompress),
    ".xz": (lzma.compress, lzma.decompress),
    ".zst": (
        lambda data: pa.compress(data, "zstd", asbytes=True),
        lambda data: pa.CompressedInputStream(pa.BufferReader(data), "zstd").read(),
    ),
}


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SIZE", 1000)


@pytest.mark.parametrize("suffix", CODECS)
def test_json_lines_come_out_as_from_split(tmp_path, suffix):
    pack, unpack = CODECS[suffix]
    data = as_lines(records(30)) + '{"n":1.10, "text":"É. A.","big":1e999}\n'.encode()
    source, output = tmp_path / f"in.jsonl{suffix}", tmp_path / f"out.jsonl{suffix}"
    source.write_bytes(pack(data[:500]) + pack(data[500:]))
    summary = batch(source, output)
    assert unpack(output.read_bytes()) == convert(data, "jsonl")
    assert (summary.records, summary.added, summary.rejected) == (31, 91, 0)
    assert not list(tmp_path.glob("*.rejects"))


@pytest.mark.parametrize("seed", range(10))
def test_every_line_is_written_or_rejected_once(tmp_path, seed):
    chance = random.Random(seed)
    words = ["tide", "Out.", '"}', "\\", "é", "🦀", "\n", "\n\n", "\u2028", "\x00", "\x85"]
    good, bad, lines = [], [], []
    for number in range(1, 60):
        if chance.random() < 0.2:
            lines.append(chance.choice([b"{", b"[]", b'{"text": 5}', b"{}", b'{"text": "\xe9"}']))
            bad.append((number, lines[-1]))
        else:
            good.append({"text": " ".join(chance.choices(words, k=chance.randint(0, 60)))})
            lines.append(json.dumps(good[-1], ensure_ascii=False).encode())
    (tmp_path / "in.jsonl").write_bytes(chance.choice([b"\n", b"\r\n"]).join(lines))
    batch(tmp_path / "in.jsonl", tmp_path / "out.jsonl", divider=StandIn(seed))
    for row, written in zip(good, read_lines(tmp_path / "out.jsonl"), strict=True):
        assert " ".join(written.pop("paragraphs")).split() == row["text"].split()
        assert written == row
    rejects = read_lines(tmp_path / "out.jsonl.rejects")
    assert [(r["line"], r["record"].encode(errors="surrogateescape")) for r in rejects] == bad
    assert all(reject["file"] == "in.jsonl" and reject["reason"] for reject in rejects)


@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-8-sig", None), ("utf-16", None), ("cp1252", "cp1252")]
)
def test_other_encodings_become_utf_8(tmp_path, encoding, named):
    (tmp_path / "in.jsonl").write_text('{"body": "Café. Thé."}\r\n\r\n', encoding)
    batch(tmp_path / "in.jsonl", tmp_path / "out.jsonl", field="body", encoding=named)
    expected = '{"body": "Café. Thé.", "paragraphs": ["Café.", "Thé."]}\n'
    assert (tmp_path / "out.jsonl").read_bytes() == expected.encode()


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".zst"])
def test_a_cut_off_file_keeps_its_whole_lines_and_is_a_reject(tmp_path, suffix):
    rows, source = records(1500), tmp_path / f"in.json{suffix}"
    source.write_bytes(CODECS[suffix][0](as_lines(rows))[:-5000])
    summary = batch(source, tmp_path / "out.jsonl")
    written = [row["id"] for row in read_lines(tmp_path / "out.jsonl")]
    assert written == list(range(summary.records)) != []
    (reject,) = read_lines(tmp_path / "out.jsonl.rejects")
    assert reject["reason"].startswith(f"after line {len(written)}, it cannot be read")


def test_a_line_over_the_limit_spoils_no_other(tmp_path, monkeypatch):
    for module in (slices, worker):
        monkeypatch.setattr(module, "MAX_TEXT_BYTES", 50)
    (tmp_path / "in.jsonl").write_bytes(as_lines([{"text": "A" * 500}, {"text": "B"}, {}]))
    assert batch(tmp_path / "in.jsonl", tmp_path / "out.jsonl").records == 1
    rejects = read_lines(tmp_path / "out.jsonl.rejects")
    assert [(r["line"], "limit" in r["reason"]) for r in rejects] == [(1, True), (3, False)]


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary("int32", "string")]
)
def test_parquet_keeps_its_columns_and_their_types(tmp_path, kind):
    texts = [f"Row {n}. Its end." for n in range(199)]
    table = pa.table(
        {
            "id": pa.array(range(200), pa.uint8()),
            "text": pa.array([*texts, None], kind),
            "price": [decimal.Decimal("1.10")] * 200,
            "when": pa.array([datetime.datetime(2001, 2, 3)] * 200, pa.timestamp("ns", "UTC")),
            "tags": [{"a": [1, None], "b": b"\xff"}, None] * 100,
        },
        metadata={"origin": "test"},
    )
    source, output = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(table, source, row_group_size=70)
    batch(source, output)
    written = pq.read_table(output)
    assert written.schema.remove(5).equals(pq.read_schema(source), check_metadata=True)
    assert written.drop_columns("paragraphs").to_pylist() == table.to_pylist()
    assert written["paragraphs"].to_pylist() == [*([t[:-9], "Its end."] for t in texts), []]
    batch(output, tmp_path / "again.parquet")
    assert pq.read_table(tmp_path / "again.parquet").to_pylist() == written.to_pylist()


def test_a_bad_row_of_parquet_is_left_out(tmp_path):
    text = pa.array([b"A. B.", b"\xff", b"C."]).view(pa.string())
    pq.write_table(pa.table({"id": [1, 2, 3], "text": text}), tmp_path / "in.parquet")
    summary = batch(tmp_path / "in.parquet", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet", columns=["id", "paragraphs"])
    assert written.to_pydict() == {"id": [1, 3], "paragraphs": [["A.", "B."], ["C."]]}
    assert (summary.rejected, summary.first_reject["row"]) == (1, 2)


@pytest.mark.parametrize(
    ("field", "spoil", "reason"),
    [
        ("body", lambda data: data, "--field (text)"),
        ("text", lambda data: data[:-9], "not whole, readable Parquet"),
        ("text", lambda data: data[:4] + b"\xff" * 20 + data[24:], "not whole, readable Parquet"),
    ],
    ids=["no column", "cut off", "another column is damaged"],
)
def test_parquet_that_cannot_be_read_has_no_output(tmp_path, field, spoil, reason):
    source = tmp_path / "in.parquet"
    pq.write_table(pa.Table.from_pylist(records(20)), source)
    source.write_bytes(spoil(source.read_bytes()))
    summary = batch(source, tmp_path / "out.parquet", field=field)
    assert (summary.records, summary.rejected) == (0, 1)
    assert reason in summary.first_reject["reason"]
    assert not (tmp_path / "out.parquet").exists()


def test_a_table_goes_into_a_new_folder(tmp_path):
    (tmp_path / "in.jsonl").write_bytes(as_lines(records(2)))
    batch(tmp_path / "in.jsonl", tmp_path / "new")
    assert len((tmp_path / "new" / "in.jsonl").read_bytes().splitlines()) == 2


def test_empty_tables_stay_tables(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl.gz").write_bytes(gzip.compress(b""))
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), tmp_path / "in/b.parquet")
    assert batch(tmp_path / "in", tmp_path / "out").rejected == 0
    assert gzip.decompress((tmp_path / "out/a.jsonl.gz").read_bytes()) == b""
    assert pq.read_table(tmp_path / "out/b.parquet").column_names == ["text", "paragraphs"]


def test_a_tree_is_mirrored_and_no_file_goes_missing(tmp_path):
    root = tmp_path / "in"
    files = {
        "a.srt": SUBTITLES,
        "a.txt": "One. Two.",
        "deep/er/a.md": "# Head\n\nOne. Two.\n",
        "deep/paper.pdf": "%PDF-1.4",
        "empty.txt": "",
        ".git/hidden.txt": "One.",
        "_SUCCESS": "",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "loop").symlink_to(root)
    (root / "lost.txt").symlink_to("nowhere")
    os.mkfifo(root / "pipe.txt")
    batch(root, tmp_path / "out")
    written = contents(tmp_path / "out")
    rejected = [json.loads(line)["file"] for line in written.pop("_rejects").splitlines()]
    assert rejected == ["deep/paper.pdf", "loop", "lost.txt", "pipe.txt"]
    assert written == {
        "a-2.txt": b"The tide is out.\n\nWe dig.\n",
        "a.txt": b"One.\n\nTwo.",
        "deep/er/a.md": b"# Head\n\nOne.\n\nTwo.\n",
        "empty.txt": b"",
    }
    batch(root, tmp_path / "html", to="html")
    assert b"<p>Two.</p>" in contents(tmp_path / "html")["deep/er/a.html"]


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("in", "in", "overlap"),
        ("in", "in/out", "overlap"),
        ("in", ".", "overlap"),
        ("in", "out.jsonl", "names a file"),
        ("in", "links", "is an input"),
        ("in/a.jsonl", "in", "is an input"),
        ("in/a.jsonl", "links/a.jsonl", "is an input"),
        ("in/a.jsonl", "out.parquet", "keeps the input's format"),
        ("in/b.txt", "out.txt", "alinea split"),
    ],
)
def test_what_would_lose_or_confuse_is_refused(tmp_path, source, output, message):
    for folder in ("in", "links"):
        (tmp_path / folder).mkdir()
    (tmp_path / "in/a.jsonl").write_bytes(as_lines(records(1)))
    (tmp_path / "in/b.txt").write_text("One. Two.")
    (tmp_path / "links/a.jsonl").symlink_to(tmp_path / "in/a.jsonl")
    before = contents(tmp_path)
    with pytest.raises(OptionError, match=message):
        batch(tmp_path / source, tmp_path / output)
    assert contents(tmp_path) == before
