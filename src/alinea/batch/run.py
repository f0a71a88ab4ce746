"""Runs a job: hands out what is left to do, and puts each file in place once it is whole."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib import import_module
from importlib.metadata import version
from itertools import chain
from typing import Any

from tqdm import tqdm

from alinea.batch.journal import Journal, open_journal
from alinea.batch.plan import JSON_LINES, PARQUET, Plan, Source, stamp_of
from alinea.batch.slices import read_slices
from alinea.batch.worker import Job, Result, divide_slices
from alinea.errors import InputError, OptionError
from alinea.formats.compression import uncompressed
from alinea.formats.decoding import decode
from alinea.formats.json_lines import check_field
from alinea.formats.pipeline import Divider
from alinea.formats.saving import saving
from alinea.models.folder import OWN_FILES
from alinea.models.locate import locate

Work = list[tuple[Source, int]]
"""Sources, each with the number of its slices that are done."""
Engine = Callable[[Work, Job], Iterator[Result]]
"""Gives the results of the other slices, in order."""


@dataclass
class Summary:
    """Of the whole output, whichever run wrote it."""

    records: int = 0
    added: int = 0
    rejected: int = 0
    first_reject: dict[str, Any] | None = None


def locally(divider: Divider) -> Engine:
    return lambda work, job: divide_slices(read_slices(work, job.settings), divider, job)


def run_job(
    plan: Plan, job: Job, engine: Engine, *, restart: bool = False, quiet: bool = False
) -> Summary:
    _check(plan, job)
    signature = _signature(job)
    plan.journal.parent.mkdir(parents=True, exist_ok=True)
    with open_journal(plan.journal) as journal:
        if not restart and (earlier := journal.unfinished()):
            _check_same(json.loads(earlier), json.loads(signature))
        journal.begin(signature, restart=restart)
        left = {source: done for source in plan.sources if (done := journal.resume(source))}
        positions = {source: position for source, (_, position) in left.items()}
        total = sum(source.size for source in plan.sources)
        with tqdm(
            total=total,
            initial=total - sum(source.size - done for source, done in positions.items()),
            unit="B",
            unit_scale=True,
            smoothing=0,
            leave=False,
            disable=quiet or None,
        ) as bar:
            work = [(source, slices) for source, (slices, _) in left.items()]
            for result in engine(work, job) if work else ():
                if result.last:
                    journal.close(result, written=_publish(result, journal, plan.tag))
                else:
                    journal.add(result)
                bar.update(result.position - positions[result.source])
                positions[result.source] = result.position
        summary = _summarise(plan, journal)
        journal.end()
    return summary


def _check(plan: Plan, job: Job) -> None:
    """What would fail every record is found before the first."""
    check_field(job.settings.field)
    if job.settings.encoding:
        with suppress(InputError):
            decode(b"....", job.settings.encoding)
    if any(source.format == PARQUET for source in plan.sources):
        import_module("alinea.batch.parquet")


def _signature(job: Job) -> str:
    model = hashlib.sha256()
    for path in sorted(locate(job.model).iterdir()) if job.model else ():
        if path.name in OWN_FILES:
            with path.open("rb") as stream:
                model.update(hashlib.file_digest(stream, "sha256").digest())
    values = asdict(job.options) | asdict(job.settings)
    values |= {"model": model.hexdigest(), "version": version("alinea")}
    return json.dumps({name: value for name, value in values.items() if not callable(value)})


def _check_same(earlier: dict[str, Any], now: dict[str, Any]) -> None:
    if changed := [name.replace("_", "-") for name in now if earlier.get(name) != now[name]]:
        raise OptionError(
            f"this output was begun with another {', '.join(changed)};"
            " run the same command again, or add --restart to begin afresh"
        )


def _publish(last: Result, journal: Journal, tag: str) -> bool:
    """Whether there was anything to write. JSON Lines that is cut off keeps its whole lines."""
    source = last.source
    if last.fault and not (source.format == JSON_LINES and (last.index or last.data)):
        return False
    source.target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with saving(source.target, tag) as stream:
            if source.format == PARQUET:
                from alinea.batch.parquet import write_rows

                _check_unchanged(source)
                rows = (line for data in journal.data(last) for line in data.splitlines())
                write_rows(source, map(json.loads, rows), stream)
            else:
                with uncompressed(stream, source.target, "wb") as content:
                    content.writelines(journal.data(last))
            _check_unchanged(source)
    except InputError as error:
        last.fault = str(error)
        return False
    return True


def _check_unchanged(source: Source) -> None:
    if stamp_of(source.path) != source.stamp:
        raise InputError("it changed while the job ran; run the same command again")


def _summarise(plan: Plan, journal: Journal) -> Summary:
    """Counts, and writes the reject file anew."""
    summary = Summary()
    for records, added in map(journal.counts, plan.sources):
        summary.records += records
        summary.added += added
    rejects = chain.from_iterable(map(journal.rejects, plan.sources))
    summary.first_reject = next(rejects, None)
    if summary.first_reject is None:
        plan.rejects.unlink(missing_ok=True)
        return summary
    with saving(plan.rejects, plan.tag) as stream:
        for reject in chain([summary.first_reject], rejects):
            # A byte that could not be decoded becomes a JSON escape, \udc80 and up.
            line = json.dumps(reject, ensure_ascii=False).encode(errors="backslashreplace")
            stream.write(line + b"\n")
            summary.rejected += 1
    return summary
