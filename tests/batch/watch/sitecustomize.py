"""Runs in every process of the test cluster: notes each model that loads, and kills one worker."""

import os
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

NOTES = Path(os.environ["CLUSTER_NOTES"])
slices = count(1)


def watch(event, arguments):
    if event == "open" and str(arguments[0]).endswith("model.json"):
        with (NOTES / "loads").open("a") as loads:
            print(os.getpid(), os.environ.get("CLUSTER_NODE"), file=loads)
    elif event == "pickle.find_class" and arguments[1] == "Slice" and next(slices) == 3:
        with suppress(FileExistsError):
            (NOTES / "killed").touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)


sys.addaudithook(watch)
