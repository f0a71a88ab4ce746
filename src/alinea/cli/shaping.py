"""The arguments of every command that runs a model."""

import argparse
from collections.abc import Callable

from alinea.options import OptionValues
from alinea.segmenter import Segmenter


def add_shaping(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("paragraphs").add_argument
    add("--length", type=float, metavar="X", help="0.5 is half as long, 2 is twice")
    add("--min-words", type=int, metavar="N", help="make none shorter, where other limits allow")
    add("--max-words", type=int, metavar="N", help="leave no prose longer")
    add("--min-chars", type=int, metavar="N", help="like --min-words, in characters")
    add("--max-chars", type=int, metavar="N", help="like --max-words, in characters")
    add_model(parser)


def add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", metavar="M", help="a name, a folder or a hub id (default: a bundled one)")
    add("--language", metavar="CODE", help="such as en (default: found from the text)")
    add("--threads", type=int, metavar="N", help="how many cores to use (default: all)")
    add_device(add)


def add_device(add: Callable[..., object]) -> None:
    add("--device", choices=["cpu", "cuda"], default="cpu", help="where the model runs")


def open_segmenter(arguments: argparse.Namespace) -> Segmenter:
    return Segmenter(arguments.model, threads=arguments.threads, device=arguments.device)


def shaping(arguments: argparse.Namespace) -> OptionValues:
    values = OptionValues(
        min_words=arguments.min_words,
        max_words=arguments.max_words,
        min_chars=arguments.min_chars,
        max_chars=arguments.max_chars,
        language=arguments.language,
    )
    if arguments.length is not None:
        values["length"] = arguments.length
    return values
