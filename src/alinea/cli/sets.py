"""`alinea sets`: one of the papers' sets of novels, as JSON Lines."""

import argparse
from pathlib import Path

from alinea.errors import ModelError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", choices=["fitzgerald", "stevenson", "twain", "soseki"])
    add("books", type=Path, help="the folder of Gutenberg or Aozora files")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="the set's folder")
    add("--tokenizer", metavar="ID", help="also count tokens, with this Hugging Face tokenizer")


def run(arguments: argparse.Namespace) -> int:
    from alinea.experiments import novels
    from alinea.experiments.sets import PARTS, write_set
    from alinea.experiments.tables import table

    name, rows = arguments.name, []
    gap_set = novels.build(name, arguments.books)
    write_set(gap_set, novels.LANGUAGES[name], arguments.output)
    for index, title in enumerate(PARTS):
        part = getattr(gap_set, title)
        counts = [f"{a:,} / {b:,}" for a, b in (part.counts, novels.PUBLISHED_COUNTS[name][index])]
        ours = _tokens_a_pair(arguments.tokenizer, part.pairs) if arguments.tokenizer else ""
        theirs = novels.PUBLISHED_TOKENS[name][index] if name in novels.PUBLISHED_TOKENS else ""
        rows.append([f"{name}, {title}", *counts, ours, theirs if ours else ""])
    print(table(["part", "negative / positive", "paper", "tokens a pair", "paper"], rows), end="")
    return 0


def _tokens_a_pair(name: str, pairs: list[tuple[str, str]]) -> str:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the tokenizer {name}: {str(error).splitlines()[0]}"
        ) from error
    rows = tokenizer([" ".join(pair) for pair in pairs], add_special_tokens=False, verbose=False)
    return f"{sum(map(len, rows['input_ids'])) / len(pairs):.2f}"
