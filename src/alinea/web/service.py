"""The models that a server was started with, and the lanes that they run in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from alinea.blocks import Block, Progress
from alinea.errors import OptionError
from alinea.models.choice import ENGLISH, OTHERS
from alinea.options import Options
from alinea.scoring import Scored
from alinea.segmenter import Segmenter
from alinea.web.lanes import Lanes, stop_if_abandoned
from alinea.web.limits import Limits, check_length

T = TypeVar("T")

AUTO = "auto"
"""The name of the bundled model for each text's language."""
DEFAULT_MODELS = (AUTO, ENGLISH, OTHERS)


class _Interruptible(Segmenter):
    """Stops between two windows when nobody waits for the answer any more."""

    def score(
        self,
        documents: Iterable[Sequence[Block]],
        options: Options = Options(),  # noqa: B008 (it is frozen)
        progress: Progress | None = None,
    ) -> Iterator[Scored]:
        def report(done: int, total: int) -> None:
            stop_if_abandoned()
            if progress:
                progress(done, total)

        return super().score(documents, options, report)


def open_models(
    models: Sequence[str], threads: int | None = None, device: str = "cpu"
) -> dict[str, Segmenter]:
    """By the last part of each path or hub id, so that clients learn nothing of the disk."""
    opened: dict[str, Segmenter] = {}
    for model in dict.fromkeys(models):
        name = Path(model).name or Path(model).resolve().name
        if name in opened:
            raise OptionError(f"two models are called {name}; rename the folder of one")
        opened[name] = _Interruptible(
            None if model == AUTO else model, threads=threads, device=device
        )
    return opened


class Service:
    def __init__(self, models: Mapping[str, Segmenter], limits: Limits) -> None:
        self.models = models
        self.lanes = Lanes(max(model.threads for model in models.values()), limits.queue)


class Worker:
    """The service, as one request uses it."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._service: Service = request.app.state.service

    @property
    def models(self) -> list[str]:
        return list(self._service.models)

    def choose(self, model: str | None) -> str:
        if model is not None and model not in self.models:
            raise OptionError(f"this server has no such model; it has {', '.join(self.models)}")
        return model or self.models[0]

    async def run(self, job: Callable[[], T], size: int) -> T:
        """For work that needs no model, such as reading a file."""
        return await self._service.lanes.run(self._request, job, size)

    async def run_model(self, model: str | None, job: Callable[[Segmenter], T], size: int) -> T:
        name = self.choose(model)
        segmenter = self._service.models[name]
        return await self._service.lanes.run(
            self._request, lambda: job(segmenter), check_length(size), name
        )


async def _worker(request: Request) -> Worker:  # FastAPI would give a plain function a thread.
    return Worker(request)


Work = Annotated[Worker, Depends(_worker)]
