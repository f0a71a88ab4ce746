"""Runs work off the event loop, so that no request waits behind a much longer one.

Each model has a lane for short texts, one for middling ones and one for long ones. A lane has its
own threads and its own queue, and the operating system shares the cores between the lanes.
"""

import asyncio
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from threading import BoundedSemaphore, Event
from typing import TypeVar

from fastapi import HTTPException, Request

T = TypeVar("T")

SHORT, MIDDLING = 20_000, 200_000
"""Characters."""
_LONG_QUEUE_SHARE = 8  # Long texts hold far more memory while they wait.
_CLIENT_GONE = 499

_abandoned: ContextVar[Event] = ContextVar("abandoned")


def stop_if_abandoned() -> None:
    """For a job to call now and then."""
    if _abandoned.get(Event()).is_set():
        raise HTTPException(_CLIENT_GONE, "the client has gone")


class _Lane:
    def __init__(self, running: int, waiting: int) -> None:
        self.pool = ThreadPoolExecutor(running, thread_name_prefix="alinea-lane")
        self.places = BoundedSemaphore(running + waiting)


class Lanes:
    def __init__(self, threads: int, queue: int) -> None:
        # A short text has too few windows to fill the cores, so several run at once.
        self._shapes = [(threads + 1, queue), (2, queue), (2, queue // _LONG_QUEUE_SHARE)]
        self._lanes: dict[tuple[str | None, int], _Lane] = {}

    async def run(
        self, request: Request, job: Callable[[], T], size: int, model: str | None = None
    ) -> T:
        """Call once the request's body is read. The job is dropped if its client hangs up."""
        rank = bisect_left([SHORT, MIDDLING], size)
        if (model, rank) not in self._lanes:
            self._lanes[model, rank] = _Lane(*self._shapes[rank])
        lane = self._lanes[model, rank]
        if not lane.places.acquire(blocking=False):
            busy = "too many requests are waiting; try again shortly"
            raise HTTPException(429, busy, {"Retry-After": "1"})
        abandoned = Event()

        def watched() -> T:
            _abandoned.set(abandoned)
            return job()

        future = lane.pool.submit(watched)
        future.add_done_callback(lambda _: lane.places.release())
        result = asyncio.wrap_future(future)
        # With the body read, all that can still be received is the news that the client has gone.
        gone = asyncio.ensure_future(request.receive())
        gone.add_done_callback(lambda _: result.cancel())
        try:
            await asyncio.wait([result])
            if result.cancelled():
                raise HTTPException(_CLIENT_GONE, "the client has gone")
            return result.result()
        finally:
            abandoned.set()
            gone.cancel()
