"""Picks the command, runs it, and turns a failure into one line."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from typing import Any

from alinea.errors import AlineaError, LanguageWarning, OptionError
from alinea.extras import needing

# name: (summary, the extra that it needs). The module `alinea.cli.<name>` is imported only when
# it runs, and has `configure(parser) -> None` and `run(arguments) -> int`, the exit status.
COMMANDS: dict[str, tuple[str, str | None]] = {
    "split": ("divide text or files into paragraphs", None),
    "review": ("suggest where to split and join the paragraphs of a draft", None),
    "serve": ("open the page for writers, and serve the HTTP API", "web"),
    "batch": ("divide a corpus, and resume it if it is stopped", None),
    "adapt": ("make a model that paragraphs in your manner", None),
    "train": ("train a model from a recipe", "train"),
    "evaluate": ("score a system against the authors' paragraphs", None),
    "compare": ("compare models on a set, with paired tests", "papers"),
    "experiment": ("run a paper's systems, grids and seeds from a recipe", "papers"),
    "sets": ("build one of the papers' sets of novels", "papers"),
}

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def console() -> int:
    """`main`, in a process of its own, which can start and end a tenth of a second sooner."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would only spin.
    status = main()
    gc.freeze()  # Nothing is gained by looking for garbage on the way out.
    return status


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with _plain_warnings():
            status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (AlineaError, OSError) as error:
        report(error)
        return MISUSED if isinstance(error, OptionError) else FAILED
    finally:
        _settle_output()
    return status


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """A warning about the text's language is for the user, who needs no line of our source."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any) -> None:
        if issubclass(category, LanguageWarning):
            print("alinea:", message, file=sys.stderr)
        else:
            usual(message, category, *where)

    with warnings.catch_warnings(action="always", category=LanguageWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def _settle_output() -> None:
    """Drops what cannot be written: Python would try again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def report(error: AlineaError | OSError) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    print("alinea:", *message.splitlines(), file=sys.stderr)


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="alinea", description="Puts paragraph breaks where a good writer would."
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument(
        "--completion", choices=["bash", "zsh", "fish"], help="print a shell's completion script"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (summary, _) in COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
    if "_ARGCOMPLETE" in os.environ:  # The shell is asking what may come next.
        _complete(parser, commands.choices)
    if argv and argv[0] in COMMANDS:
        return _run_command(argv[0], commands.choices[argv[0]], argv[1:])
    arguments = parser.parse_args(argv)
    if arguments.completion:
        print(import_module("argcomplete").shellcode(["alinea"], shell=arguments.completion))
        return 0
    if not arguments.version:
        parser.print_help(sys.stderr)
        return MISUSED
    print("alinea", import_module("importlib.metadata").version("alinea"))
    return 0


def _run_command(name: str, parser: argparse.ArgumentParser, argv: Sequence[str]) -> int:
    extra = COMMANDS[name][1]
    with needing(extra, f"`alinea {name}`") if extra else nullcontext():
        command = import_module(f"alinea.cli.{name}")
        command.configure(parser)
        status: int = command.run(parser.parse_args(argv))
    return status


def _complete(
    parser: argparse.ArgumentParser, commands: Mapping[str, argparse.ArgumentParser]
) -> None:
    """Answers the shell and exits. Only the command that is being typed is imported."""
    for name in commands.keys() & os.environ["COMP_LINE"].split()[1:2]:
        with suppress(ImportError):
            import_module(f"alinea.cli.{name}").configure(commands[name])
    import_module("argcomplete").autocomplete(parser, always_complete_options=False)
