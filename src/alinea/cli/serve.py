"""`alinea serve`: the page for writers, and the HTTP API."""

import argparse
import socket
import sys
import webbrowser
from threading import Thread

import uvicorn

from alinea.cli.shaping import add_device
from alinea.errors import AlineaError, OptionError
from alinea.web.app import create_app
from alinea.web.guard import is_loopback
from alinea.web.limits import Limits
from alinea.web.service import DEFAULT_MODELS, open_models

PORT = 8182  # 182 is the code point of ¶.
_GRACE_SECONDS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add, limits = parser.add_argument, Limits()
    add("--port", type=int, default=PORT, metavar="N", help=f"0 takes a free one (default: {PORT})")
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--no-browser", action="store_true", help="do not open the page")
    add(
        "--model",
        action="append",
        metavar="M",
        help="a name, a folder or a hub id; repeat it to offer a choice, of which the first is the"
        f" default (default: {', '.join(DEFAULT_MODELS)})",
    )
    add("--threads", type=int, metavar="N", help="how many cores a request uses (default: all)")
    add_device(add)
    add(
        "--max-megabytes",
        type=int,
        default=limits.megabytes,
        metavar="N",
        help="the largest request (default: %(default)s)",
    )
    add(
        "--queue",
        type=int,
        default=limits.queue,
        metavar="N",
        help="how many requests of like size may wait (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.max_megabytes < 1 or arguments.queue < 0 or not 0 <= arguments.port < 2**16:
        raise OptionError("--max-megabytes starts at 1, --queue at 0, and --port is 0 to 65535")
    with _listen(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        models = open_models(arguments.model or DEFAULT_MODELS, arguments.threads, arguments.device)
        limits = Limits(arguments.max_megabytes, arguments.queue)
        app = create_app(models, limits, loopback=is_loopback(address))
        url = f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
        print(f"Alinea is at {url} and its API at {url}docs; Ctrl+C stops it.", file=sys.stderr)
        if not is_loopback(address):
            print("Anyone who can reach this address can use it.", file=sys.stderr)
        elif sys.stderr.isatty() and not arguments.no_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        # No access log: a URL holds whatever a client puts in it.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
        )
        uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise AlineaError(
            f"cannot listen: {error.strerror}; try another --port or --host"
        ) from error
    # Connections inherit this. Without it, each answer on a kept connection is 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
