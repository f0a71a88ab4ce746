import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from corpora import as_lines, batch, contents, read_lines, records, write_tree
from standin import StandIn

from alinea import Segmenter
from alinea.batch import slices
from alinea.batch.journal import open_journal
from alinea.batch.plan import make_plan
from alinea.batch.worker import Job, divide_slices
from alinea.cli.main import main
from alinea.errors import AlineaError, OptionError
from alinea.formats.document import Settings
from alinea.options import Options

HERE = Path(__file__).parent
COMMAND = [Path(sys.executable).with_name("alinea"), "batch"]


class Counting(StandIn):
    """Notes each text, and calls `then` once it has seen `after` of them."""

    def __init__(self, after=None, then=None):
        super().__init__()
        self.seen, self.after, self.then = [], after, then

    def divide(self, blocks, *rest):
        if blocks and len(self.seen) == self.after:
            self.then()
        self.seen += [block.text for block in blocks]
        return super().divide(blocks, *rest)


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    """A job with a slice for each of ten records, stopped after six."""
    monkeypatch.setattr(slices, "SLICE_SIZE", 1)
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_bytes(as_lines(records(10)))
    with pytest.raises(KeyboardInterrupt):
        batch(source, output, divider=Counting(6, interrupt))
    assert not output.exists()
    return source, output


def test_a_kill_at_any_write_loses_and_doubles_nothing(tmp_path):
    source = write_tree(tmp_path / "in", records(4))
    script = [sys.executable, HERE / "kill_everywhere.py", source, tmp_path]
    environment = os.environ | {"PYTHONPATH": str(HERE.parent)}
    kills = subprocess.run(script, env=environment, stdout=subprocess.PIPE, check=True).stdout
    assert int(kills) > 50


def test_the_command_is_killed_and_started_again(tmp_path, capsys):
    source = write_tree(tmp_path / "in", records(24, 20, padding="x" * 20_000))
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert main(["batch", str(source), str(whole)]) == 3
    said = capsys.readouterr().err
    assert "38 records written" in said
    assert f"2 rejects, listed in {whole / '_rejects'}; the first is bad.docx: " in said

    with subprocess.Popen([*COMMAND, source, killed, "--threads", "1"]) as job:
        while job.poll() is None and not (killed / "a.txt").exists():
            time.sleep(0.001)
        job.kill()
    assert job.returncode == -signal.SIGKILL
    assert contents(killed) != contents(whole)
    assert main(["batch", str(source), str(killed)]) == 3
    assert contents(killed) == contents(whole)
    assert capsys.readouterr().err == said.replace(str(whole), str(killed))


def test_work_that_is_done_is_not_done_again(stopped):
    for expected in (records(10)[6:], []):
        assert batch(*stopped, divider=(divider := Counting())).records == 10
        assert divider.seen == [row["text"] for row in expected]
    assert [row["id"] for row in read_lines(stopped[1])] == list(range(10))


def test_other_options_are_never_mixed_into_an_output(stopped):
    with pytest.raises(OptionError, match=r"another reflow.*--restart"):
        batch(*stopped, reflow=True)
    for settings in ({"reflow": True, "restart": True}, {}):
        batch(*stopped, divider=(divider := Counting()), **settings)
        assert len(divider.seen) == 10


def test_an_input_that_changed_is_begun_again(stopped):
    source, output = stopped
    source.write_bytes(as_lines(records(12)[::-1]))
    batch(source, output)
    assert [row["id"] for row in read_lines(output)] == list(range(12))[::-1]


def test_an_input_that_changes_under_the_job_is_a_reject(stopped):
    source, output = stopped
    summary = batch(source, output, divider=Counting(2, lambda: os.utime(source, (0, 0))))
    assert "changed while the job ran" in summary.first_reject["reason"]
    assert not output.exists()
    assert batch(source, output).records == 10


def test_a_second_run_does_only_mended_new_and_missing_files(tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    for name, text in {"kept": "Kept.", "mended": "%PDF-", "missing": "Missing."}.items():
        (source / f"{name}.txt").write_text(text)
    assert batch(source, output).rejected == 1
    (source / "mended.txt").write_text("Mended.")
    (source / "new.txt").write_text("New.")
    (output / "missing.txt").unlink()
    assert batch(source, output, divider=(divider := Counting())).records == 4
    assert divider.seen == ["Mended.", "Missing.", "New."]
    assert contents(output) == contents(source)


def test_two_jobs_cannot_write_one_output(stopped):
    with (
        open_journal(make_plan(*stopped, None).journal),
        pytest.raises(AlineaError, match="another job"),
    ):
        batch(*stopped)


@pytest.mark.parametrize("line", [b'{"text": "One. Two."}\n', b"{bad\n"])
def test_little_is_read_ahead(tmp_path, monkeypatch, line):
    monkeypatch.setattr(slices, "SLICE_SIZE", 1)
    (tmp_path / "in.jsonl").write_bytes(line * 100)
    (source,) = make_plan(tmp_path / "in.jsonl", tmp_path / "out.jsonl", None).sources
    unread = slices.read_slices([(source, 0)], Settings())
    next(divide_slices(unread, Segmenter(threads=2), Job(None, Options(), Settings())))
    assert len(list(unread)) > 90


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--encoding", "klingon"], 2, "not a known text encoding"),
        (["--field", "paragraphs"], 2, "--field"),
        (["--model", "none"], 1, "no model"),
        (["--ray"], 1, "pip install 'alinea[ray]'"),
        ([], 1, "pip install 'alinea[parquet]'"),
    ],
)
def test_what_would_fail_the_job_stops_it_at_once(
    tmp_path, monkeypatch, capsys, arguments, status, message
):
    source = write_tree(tmp_path / "in", records(2))
    for library, module in (("ray", "cluster"), ("pyarrow", "parquet")):
        monkeypatch.setitem(sys.modules, library, None)
        monkeypatch.delitem(sys.modules, f"alinea.batch.{module}", raising=False)
    assert main(["batch", str(source), str(tmp_path / "out"), *arguments]) == status
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
