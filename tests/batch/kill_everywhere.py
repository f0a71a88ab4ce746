"""Kills a job at each of its writes in turn, starts it again, and compares the output."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

from corpora import batch, contents

from alinea.batch import slices

WRITES = {"execute", "executescript", "write", "writelines", "fsync", "replace", "unlink", "close"}
FILES = ("journal.py", "run.py", "saving.py", "pathlib.py", "parquet.py")


def survives(source, output, moment):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL), status
        return status == 0
    moments = count()

    def watch(frame, event, function):
        writes = event == "c_return" and function.__name__ in WRITES
        if writes and frame.f_code.co_filename.endswith(FILES) and next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)
    batch(source, output)
    os._exit(0)


def main(source, scratch):
    slices.SLICE_SIZE = 500
    batch(source, scratch / "whole")  # Here, so that no child has anything to import.
    whole = contents(scratch / "whole")
    for moment in count():
        output = scratch / str(moment)
        if survives(source, output, moment):
            return moment
        for name, data in contents(output).items():
            assert ".alinea-" in name or ".journal-" in name or data == whole[name]
        batch(source, output)
        assert contents(output) == whole, moment


if __name__ == "__main__":
    print(main(*map(Path, sys.argv[1:])))
