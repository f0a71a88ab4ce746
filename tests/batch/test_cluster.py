import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from corpora import contents, records, write_tree

from alinea.cli.main import main

HERE = Path(__file__).parent
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]


def test_two_nodes_and_a_killed_worker_give_the_local_output(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("Ray is started only in a network namespace, which cannot be made here")
    source = write_tree(tmp_path / "in", records(40, 8, padding="x" * 20_000))
    assert main(["batch", str(source), str(tmp_path / "local"), "--max-words", "40"]) == 3

    alinea = Path(sys.executable).with_name("alinea")
    command = [alinea, "batch", "in", "ray", "--max-words", "40", "--ray"]
    with TemporaryDirectory() as short:  # A socket's path has a limit.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": short,
            "RAY_TMPDIR": short,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_worker_niceness": "0",  # Or the workers starve on a busy machine.
            "PYTHONPATH": str(HERE / "watch"),
            "CLUSTER_NOTES": str(tmp_path),
        }
        script = [*ISOLATED, sys.executable, HERE / "two_nodes.py", *command]
        printed = subprocess.check_output(script, cwd=tmp_path, env=environment, timeout=600)
    (alone, advice), (status, said) = json.loads(printed.splitlines()[-1])

    assert alone == 1
    assert advice.startswith("alinea: no Ray cluster answers")
    assert status == 3, said
    assert (tmp_path / "killed").exists()
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")
    loads = [line.split() for line in (tmp_path / "loads").read_text().splitlines()]
    assert {node for _, node in loads} == {"head", "second"}
    assert len(loads) == len({process for process, _ in loads}) < 10
