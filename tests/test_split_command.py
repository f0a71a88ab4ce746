import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from standin import StandIn

from alinea.cli import inputs, shaping, split
from alinea.cli import main as frame
from alinea.cli.main import main
from alinea.formats import reading
from alinea.options import Options

WALL, DIVIDED = "One. Two.\n", "One.\n\nTwo.\n"
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nOne. Two.\n"
WITH_STAND_IN = (
    "import sys, standin, alinea.cli.main as frame, alinea.cli.shaping as shaping;"
    "shaping.Segmenter = lambda *_, **__: standin.StandIn(); sys.exit(frame.main())"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shaping, "Segmenter", lambda model, threads, device: StandIn())
    Path("a.txt").write_text(WALL)
    Path("talk.srt").write_text(SUBTITLES)


@pytest.fixture
def run(capsys):
    def run(line):
        status = main(["split", *line.split()])
        return (status, *capsys.readouterr())

    return run


def start(*arguments, **streams):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, "-c", WITH_STAND_IN, "split", *arguments]
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **streams)


def test_a_file_goes_to_standard_output_and_the_count_to_standard_error(run):
    assert run("a.txt") == (0, DIVIDED, "a.txt: 1 break added\n")
    assert run("-q a.txt talk.srt") == (0, f"{DIVIDED}\n{DIVIDED}", "")


def test_a_reflow_does_not_claim_that_its_breaks_are_new(run):
    Path("a.txt").write_text(DIVIDED)
    assert run("a.txt --reflow") == (0, DIVIDED, "a.txt: 1 break placed afresh\n")


@pytest.mark.parametrize("line", ["", "-", "- --from markdown -o -"])
def test_standard_input(run, monkeypatch, line):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WALL.encode())))
    assert run(line)[:2] == (0, DIVIDED)


def test_options_reach_the_segmenter(run, monkeypatch):
    seen = []

    class Recorder:
        def __init__(self, model, threads, device):
            seen.append((model, threads))

        def divide(self, blocks, options, progress):
            seen.append(options)
            return [[]]

    monkeypatch.setattr(shaping, "Segmenter", Recorder)
    limits = "--length 2 --min-words 3 --max-words 9 --min-chars 5 --max-chars 80"
    assert run(f"a.txt --model m --threads 1 --language en {limits}")[0] == 0
    assert seen == [
        ("m", 1),
        Options(length=2, min_words=3, max_words=9, min_chars=5, max_chars=80, language="en"),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a.txt -o out.html", "<p>Two.</p>"),
        ("a.txt -o out.JSON", '"start": 5'),
        ("a.txt -o out.html --to text", DIVIDED),
        ("a.txt -o out.bak", DIVIDED),
        ("talk.srt --timestamps -o out.md", "[00:00:01] One."),
    ],
)
def test_the_extension_or_to_chooses_the_format(run, line, expected):
    assert run(line)[:2] == (0, "")
    assert expected in next(Path().glob("out.*")).read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.txt -o a.txt", "--in-place"),
        ("a.txt -o .", "--in-place"),
        ("a.txt -o link.txt", "--in-place"),
        ("talk.srt --in-place", "use -o"),
        ("a.txt --in-place --to html", "use -o"),
        ("- --in-place", "standard input"),
        ("a.txt -o out.docx", "cannot be written as docx"),
        ("a.txt --track-changes", "is for DOCX"),
        ("a.txt -o out.pdf", "cannot be written as pdf"),
        ("talk.srt -o out.srt", "cannot be written as srt"),
        ("a.txt talk.srt -o link.txt", "is a folder"),
        ("a.txt -o nowhere/out.txt", "nowhere/out.txt: No such file or directory; make"),
        ("a.txt --max-words 0", "max_words"),
        ("missing.txt", "missing.txt: No such file"),
        (".", "it is a folder"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(run, line, message):
    os.link("a.txt", "link.txt")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, error = run(line)
    assert status != 0 and out == "" and message in error and error.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_standard_input_is_not_overwritten_either(run, monkeypatch):
    with Path("a.txt").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "--in-place" in run("-o a.txt")[2]
    assert Path("a.txt").read_text() == WALL


def test_in_place_keeps_links_and_permissions(run):
    Path("a.txt").chmod(0o600)
    Path("link.txt").symlink_to("a.txt")
    assert run("link.txt --in-place")[0] == 0
    assert Path("a.txt").read_text() == DIVIDED and Path("link.txt").is_symlink()
    assert Path("a.txt").stat().st_mode & 0o777 == 0o600
    assert run("a.txt --in-place")[2] == "a.txt: 0 breaks added\n"


def test_outputs_never_collide_and_a_bad_file_stops_no_other(run):
    Path("more").mkdir()
    Path("more/A.txt").write_text("Three. Four.")
    Path("bad.txt").write_bytes(b"%PDF-1.4")
    status, _, error = run("a.txt bad.txt missing.txt more/A.txt talk.srt -o out")
    assert status == 1 and "alinea: bad.txt: it is a PDF" in error
    written = {path.name: path.read_text() for path in Path("out").iterdir()}
    assert written == {"a.txt": DIVIDED, "A-2.txt": "Three.\n\nFour.", "talk.txt": DIVIDED}


def test_one_input_is_not_overwritten_by_the_output_of_another(run):
    Path("talk.txt").write_text("Mine.")
    assert run("talk.srt talk.txt -o .")[0] == 1
    assert Path("talk.txt").read_text() == "Mine."


def test_a_full_disk_leaves_the_old_file_whole(run, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    status, _, error = run("a.txt --in-place")
    assert status == 1 and error.startswith("alinea: a.txt: No space left on device; free some")
    assert Path("a.txt").read_text() == WALL
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "talk.srt"]


def test_a_file_past_the_limit_is_refused(run, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 5)
    assert "a.txt: the file is over the limit" in run("a.txt")[2]


def test_a_closed_pipe_is_quiet():
    Path("long.txt").write_text(f"{'Word ' * 200}ends. " * 500)
    with start("long.txt", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_full_standard_output_is_one_line():
    with Path("/dev/full").open("wb") as full, start("a.txt", stdout=full) as process:
        (line,) = process.stderr.read().splitlines()
    assert process.returncode == 1 and line.startswith(b"alinea: standard output: No space")


def test_progress_shows_only_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr(inputs, "PATIENCE", 0)
    assert "%" not in run("a.txt")[2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "%" in run("a.txt")[2]
    assert json.loads(run("a.txt --to json")[1])


def test_an_interrupt_is_quiet(run, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(StandIn, "divide", interrupt)
    assert run("a.txt") == (130, "", "")


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(frame.COMMANDS, "split", ("", "train"))
    monkeypatch.setattr(split, "run", lambda arguments: __import__("not_installed"))
    assert "pip install 'alinea[train]'" in run("a.txt")[2]


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("alinea 0.")
