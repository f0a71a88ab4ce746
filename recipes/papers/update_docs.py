"""Rewrites the tables in docs/papers.md from the result files beside this script."""

import re
from pathlib import Path

from alinea.experiments import tables
from alinea.experiments.results import RESULTS

FOLDER = Path(__file__).resolve().parent / "results"
PAGE = FOLDER.parents[2] / "docs" / "papers.md"
_BLOCK = re.compile(r"(<!-- results: (\S+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def updated(page: str) -> str:
    return _BLOCK.sub(lambda block: block[1] + _tables(block[2]), page)


def _tables(pattern: str) -> str:
    files = sorted(FOLDER.glob(f"{pattern}.json"))
    results = {k: v for path in files for k, v in RESULTS.validate_json(path.read_bytes()).items()}
    blocks = [f"**{name}**\n\n{tables.scores(result)}" for name, result in results.items()]
    return "\n".join(filter(None, [*blocks, tables.claims(results)])) or "Not run.\n"


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
