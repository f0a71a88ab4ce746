"""A real `alinea serve` on a free port of this machine, and a real browser for it."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
from playwright.sync_api import sync_playwright

NO_CHROMIUM = "the page's tests need Chromium on PATH; on Debian: apt-get install chromium"


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def stop(self):
        """Presses Ctrl+C, and returns all that the server printed after its address."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=30)[0]


@contextmanager
def serving(*arguments):
    start = "import sys; from alinea.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", start, "serve", "--port", "0", *map(str, arguments)]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **output) as process:
        try:
            first = process.stdout.readline()
            address = re.search(r"http://\S+(?=/ )", first)
            assert address, first
            httpx.get(f"{address[0]}/health", timeout=60, trust_env=False).raise_for_status()
            yield Server(address[0], process)
        finally:
            process.kill()


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    assert path, NO_CHROMIUM
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
