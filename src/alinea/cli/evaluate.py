"""`alinea evaluate`: how close a system's paragraphs come to the authors'."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from alinea.cli.shaping import add_shaping, open_segmenter, shaping
from alinea.corpus import read_corpus
from alinea.errors import InputError, OptionError
from alinea.evaluation import report, systems
from alinea.evaluation.cases import Case, Setting, present
from alinea.evaluation.scores import Result, score, summarise
from alinea.formats.saving import save


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", type=Path, metavar="DATA", help="JSON Lines, a document or a folder")
    other = parser.add_mutually_exclusive_group().add_argument
    other("--rule", action="store_true", help="score the baseline, not a model")
    other("--predictions", type=Path, metavar="FILE", help="score another system's JSON Lines")
    add(
        "--setting",
        choices=[setting.value for setting in Setting],
        default="flat",
        help="how the text is presented (default: flat)",
    )
    add("--by", choices=["source", "author", "language"], help="also score each group of a set")
    add("--seed", type=int, default=0, metavar="N", help="for the intervals and the walls")
    add("--save", type=Path, metavar="FILE", help="write the texts and predicted paragraphs")
    add("--json", action="store_true", help="print JSON")
    add_shaping(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.seed < 0:
        raise OptionError(f"--seed must be 0 or more, not {arguments.seed}")
    if arguments.save:
        _check_output(arguments.save, [*arguments.data, *filter(None, [arguments.predictions])])
    setting = Setting(arguments.setting)
    system, description = _system(arguments)
    # All are read first, so that a bad file does not waste a long run.
    sets = [(path, _cases(path, setting, arguments.seed)) for path in arguments.data]

    rows, lines = [], []
    for path, cases in sets:
        found = system([case.text for case in cases])
        bar = tqdm(found, desc=path.name, total=len(cases), delay=1, leave=False, disable=None)
        predictions = list(zip(cases, bar, strict=True))
        results = [score(case, starts) for case, starts in predictions]
        for name, group in _groups(str(path), results, arguments.by):
            rows.append((name, summarise(group, setting, arguments.seed)))
        if arguments.save:
            lines += [systems.saved_line(case, starts) for case, starts in predictions]

    signature = report.signature(description | {"setting": setting, "seed": arguments.seed})
    print((report.as_json if arguments.json else report.as_table)(rows, signature))
    if arguments.save:
        save(arguments.save, "".join(lines).encode())
    return 0


def _check_output(output: Path, inputs: list[Path]) -> None:
    if output.suffix.lower() != ".jsonl":
        raise OptionError(f"--save writes JSON Lines; give {output} the extension .jsonl")
    for path in inputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise OptionError(f"--save would write into the input {path}; write elsewhere")


def _system(arguments: argparse.Namespace) -> tuple[systems.System, dict[str, object]]:
    """The system to score, and what the signature says of it."""
    options = shaping(arguments)
    if not (arguments.rule or arguments.predictions):
        segmenter = open_segmenter(arguments)
        description = {"system": "model", "model": arguments.model or "default", **options}
        return systems.model(segmenter, **options), description
    if arguments.model or any(value is not None for value in options.values()):
        raise OptionError("--rule and --predictions run no model; leave out the model's options")
    if arguments.rule:
        return systems.rule, {"system": "rule"}
    return systems.saved(arguments.predictions), {"system": arguments.predictions.name}


def _cases(path: Path, setting: Setting, seed: int) -> list[Case]:
    cases = [case for sample in read_corpus(path) if (case := present(sample, setting, seed)).spans]
    if not (cases if setting is Setting.INTACT else any(case.breaks for case in cases)):
        raise InputError(f"{path}: no document has enough paragraphs for --setting {setting}")
    return cases


def _groups(name: str, results: list[Result], by: str | None) -> Iterator[tuple[str, list[Result]]]:
    yield name, results
    if by:
        groups: dict[str, list[Result]] = {}
        for result in results:
            groups.setdefault(getattr(result.case.sample, by) or "unknown", []).append(result)
        yield from ((f"{name} ({label})", groups[label]) for label in sorted(groups))
