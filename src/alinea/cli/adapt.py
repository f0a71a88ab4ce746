"""`alinea adapt`: a model in one writer's manner."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="text that you have paragraphed")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the new model's folder")
    add("--model", metavar="M", help="the model to start from (default: a bundled one)")


def run(arguments: argparse.Namespace) -> int:
    from alinea.adapt import adapt
    from alinea.corpus import read_corpus

    samples = [sample for path in arguments.files for sample in read_corpus(path)]
    result = adapt(samples, arguments.output, arguments.model)
    print(f"On {result.held_back_paragraphs} paragraphs that were held back:")
    has_narrative = result.before.narrative_f1 or result.after.narrative_f1
    for name, outcome in (("before", result.before), ("after", result.after)):
        narrative = f"  narrative F1 {outcome.narrative_f1:.3f}" if has_narrative else ""
        print(f"  {name:6}  F1 {outcome.f1:.3f}{narrative}")
    if result.method:
        print(f"Adapted by {result.method}. Use it with --model {arguments.output}")
    else:
        print(f"Nothing did better, so {arguments.output} holds the model unchanged.")
    if result.lacks_torch:
        print("This is enough text to fine-tune on, which needs Alinea's `train` extra.")
    return 0
