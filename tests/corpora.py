"""Small corpora, and `alinea batch` with a stand-in for the model."""

import gzip
import json

from standin import StandIn, sentences

from alinea.batch.plan import make_plan
from alinea.batch.run import locally, run_job
from alinea.batch.worker import Job
from alinea.formats.document import Settings
from alinea.options import Options

SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nThe tide is out. We dig.\n"


def records(count, length=4, **more):
    return [{"id": n, "text": " ".join(sentences(n, length)), **more} for n in range(count)]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_tree(root, rows):
    """Every kind of input, with a bad line in the middle of one file, and one bad file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    (root / "shards").mkdir(parents=True)
    (root / "a.txt").write_text(rows[0]["text"])
    (root / "bad.docx").write_text("Not an archive.")
    half = len(rows) // 2
    lines = as_lines(rows[:half]) + b"{cut\n" + as_lines(rows[half:])
    (root / "shards" / "b.jsonl.gz").write_bytes(gzip.compress(lines))
    pq.write_table(pa.Table.from_pylist(rows[:half]), root / "shards" / "c.parquet")
    (root / "talk.srt").write_text(SUBTITLES)
    return root


def contents(root):
    """Every file but the journal, hidden drafts too."""
    files = (path for path in root.rglob("*") if path.is_file() and path.name != ".journal")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def batch(source, output, *, divider=None, to=None, restart=False, **settings):
    job = Job(None, Options(), Settings(**settings))
    engine = locally(divider or StandIn())
    return run_job(make_plan(source, output, to), job, engine, restart=restart)
