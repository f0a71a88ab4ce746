"""`alinea review`: where to split a paragraph, and where to join two."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from alinea.blocks import Progress
from alinea.cli import inputs
from alinea.cli.main import FAILED, report
from alinea.cli.shaping import add_model, open_segmenter
from alinea.errors import AlineaError, OptionError
from alinea.formats.document import Settings
from alinea.formats.findings import Review, find_changes
from alinea.formats.reading import naming
from alinea.formats.reports import REPORTS, tally
from alinea.formats.saving import save
from alinea.formats.table import ARCHIVES, format_of
from alinea.options import Options
from alinea.review import CONFIDENCE, check_confidence
from alinea.scoring import Scored
from alinea.segmenter import Segmenter

_EXTENSIONS = {".json": "json", ".diff": "diff", ".patch": "diff", ".html": "html", ".htm": "html"}


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_inputs(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", help="write the report to this file")
    add("--to", choices=REPORTS, help="the report's form (default: by OUT's extension, or text)")
    add("--check", action="store_true", help="exit with status 1 if there are suggestions")
    add(
        "--confidence",
        type=float,
        metavar="P",
        help=f"leave out suggestions less sure than this (default: {CONFIDENCE}; in a wall, none)",
    )
    add_model(parser)


def run(arguments: argparse.Namespace) -> int:
    check_confidence(arguments.confidence)
    options = Options(language=arguments.language)
    sources = inputs.find_sources(arguments.files, "review")
    output = None if arguments.output in (None, inputs.STANDARD) else Path(arguments.output)
    if output:
        inputs.guard(sources, "write elsewhere").check(output)
        if format_of(output) in ARCHIVES:
            raise OptionError(f"a report cannot be written as {output.suffix}; try .html")
    form = arguments.to or (output and _EXTENSIONS.get(output.suffix.lower())) or "text"
    job = _Job(arguments, open_segmenter(arguments), options)
    chunks = REPORTS[form](job.reviews(sources))
    if output:
        data = b"".join(chunks)
        if job.done:  # An old report is worth more than one about nothing.
            save(output, data)
    else:
        for chunk in chunks:
            inputs.print_bytes(chunk)
    if job.done and not arguments.quiet:
        print(f"{tally(job.found)} in {job.done} file{'s' * (job.done != 1)}", file=sys.stderr)
    return FAILED if job.failed or (arguments.check and job.found) else 0


@dataclass
class _Job:
    arguments: argparse.Namespace
    segmenter: Segmenter
    options: Options
    done: int = 0
    found: int = 0
    failed: bool = False

    def reviews(self, sources: list[inputs.Source]) -> Iterator[Review]:
        for source in dict.fromkeys(sources):
            try:
                review = self._review(source)
            except (AlineaError, OSError) as error:
                report(error)
                self.failed = True
            else:
                self.done += 1
                self.found += len(review.changes)
                yield review

    def _review(self, source: inputs.Source) -> Review:
        arguments, name = self.arguments, inputs.name_of(source)
        settings = Settings(encoding=arguments.encoding, field=arguments.field)
        with naming(name), inputs.progress_bar(name, quiet=arguments.quiet) as progress:
            data, _, document = inputs.read_source(source, arguments.format, settings)
            records = document.records()
            alone = len(records) == 1
            scores = self.segmenter.score(records, self.options, progress if alone else None)
            scores = scores if alone or not progress else _counted(scores, len(records), progress)
            return Review(
                name, data, document, find_changes(document, scores, arguments.confidence)
            )


def _counted(scores: Iterable[Scored], total: int, progress: Progress) -> Iterator[Scored]:
    for done, scored in enumerate(scores, 1):
        progress(done, total)
        yield scored
