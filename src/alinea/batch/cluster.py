"""The same job on Ray Data. Files are read and written on this machine; only slices travel."""

import logging
import pickle
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from alinea.batch.run import Work
from alinea.batch.slices import SLICE_SIZE, read_slices
from alinea.batch.worker import Job, Result, divide_slices
from alinea.errors import AlineaError
from alinea.extras import needing
from alinea.segmenter import Segmenter

with needing("ray", "`alinea batch --ray`"):
    import ray
    import ray.data
    from ray.exceptions import RayError

Batch = dict[str, Any]


def connect() -> None:
    """Joins a running cluster.

    None is started: on one machine threads are faster, and a new Ray head node asks cloud metadata
    services where it is, even with usage statistics off.
    """
    try:
        ray.init("auto", logging_level=logging.ERROR, ignore_reinit_error=True)
    except ConnectionError as error:
        raise AlineaError(
            "no Ray cluster answers; run this on one of its nodes, after `ray start`,"
            " or leave out --ray to use this machine's cores"
        ) from error


def on_ray(work: Work, job: Job) -> Iterator[Result]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.target_max_block_size = SLICE_SIZE  # A block is what a worker takes at once.
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)

    # Ray's processes have working directories of their own.
    sources = {source.name: source for source, _ in work}
    absolute = [(replace(source, path=source.path.absolute()), done) for source, done in work]
    if job.model and Path(job.model).is_dir():
        job = replace(job, model=str(Path(job.model).absolute()))

    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    results = (
        ray.data.from_items([{"pickle": pickle.dumps((absolute, job))}])
        # Asking for no CPU leaves every core to the workers, and suits a head node with none.
        .map_batches(_read, batch_size=None, num_cpus=0, label_selector=here)
        # Tasks, not actors: when a node is lost, an actor's work would wait for a free core.
        .map_batches(lambda batch: _divide(batch, job), batch_size=None, num_cpus=1)
    )
    try:
        for batch in results.iter_batches(batch_size=None):
            for result in _unpack(batch):
                yield replace(result, source=sources[result.source.name])
    except RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise AlineaError(f"Ray stopped the job: {cause}") from error


def _read(batch: Batch) -> Iterator[Batch]:
    for work, job in _unpack(batch):
        yield from map(_pack, read_slices(work, job.settings))


def _divide(batch: Batch, job: Job) -> Batch:
    return _pack(*divide_slices(_unpack(batch), _segmenter(job.model), job))


@cache
def _segmenter(model: str | None) -> Segmenter:
    """A worker keeps its model from one task to the next."""
    return Segmenter(model, threads=1)


def _pack(*values: object) -> Batch:
    """As opaque bytes, so that Ray infers no schema from a corpus, and changes nothing in it."""
    return {"pickle": np.array([pickle.dumps(value) for value in values], dtype=object)}


def _unpack(batch: Batch) -> Iterator[Any]:
    return map(pickle.loads, batch["pickle"])
