import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from alinea.cli.main import main

# What bash does when Tab is pressed.
PRESS_TAB = """
eval "$(alinea --completion bash)"
COMP_LINE=$1 COMP_POINT=${#1} COMP_TYPE=9
$(complete -p alinea | sed 's/.*-F \\([^ ]*\\).*/\\1/') alinea
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("alinea bat", ["batch"]),
        ("alinea split --max-", ["--max-chars", "--max-words"]),
        ("alinea split --from mark", ["markdown"]),
        ("alinea batch cor", ["corpus.jsonl"]),
    ],
)
def test_bash_completes_commands_options_and_files(tmp_path, typed, expected):
    (tmp_path / "corpus.jsonl").touch()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-c", PRESS_TAB, "bash", typed]
    offered = subprocess.check_output(command, cwd=tmp_path, env={"PATH": path}, text=True)
    assert sorted(offered.split()) == expected


@pytest.mark.parametrize(("shell", "mark"), [("zsh", "compdef"), ("fish", "complete --command")])
def test_other_shells_have_a_script(capsys, shell, mark):
    assert main(["--completion", shell]) == 0
    assert mark in capsys.readouterr().out


def test_other_runs_do_not_import_the_library():
    code = "import sys, alinea.cli.main as m; m.main(['--version']); print(*sys.modules)"
    assert b"argcomplete" not in subprocess.check_output([sys.executable, "-c", code])
