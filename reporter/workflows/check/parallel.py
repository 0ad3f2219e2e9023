"""Spreads many bundles over the cores, and hands their results back in order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence

from reporter.render.results import Result
from reporter.workflows.check.bundle_check import Job, check_bundle

BATCH = 16
_WORTH_PROCESSES = 4 * BATCH
_MAX_WORKERS = 8


def check_all(jobs: Sequence[Job]) -> Iterator[Result]:
    """Only a few batches are under way at a time, so memory does not grow with the number of bundles."""
    workers = min(_cores(), _MAX_WORKERS, len(jobs) // BATCH)
    if workers < 2 or len(jobs) < _WORTH_PROCESSES:
        yield from map(check_bundle, jobs)
        return
    from concurrent.futures import Future, ProcessPoolExecutor

    # The first bundle builds the models and compiles the templates, which forked workers then inherit.
    first = check_bundle(jobs[0])
    under_way: deque[Future[list[Result]]] = deque()
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        for start in range(1, len(jobs), BATCH):
            under_way.append(pool.submit(_check_batch, jobs[start : start + BATCH]))
            if start == 1:  # Only now: the caller may start a thread for its progress, and a fork must come first.
                yield first
            if len(under_way) > 2 * workers:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()


def _check_batch(jobs: Sequence[Job]) -> list[Result]:
    return [check_bundle(job) for job in jobs]
