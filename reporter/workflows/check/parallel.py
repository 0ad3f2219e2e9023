"""Spreads many bundles over the cores, and hands their results back in order."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from itertools import chain

from reporter.render.results import Result
from reporter.workflows.check.bundle_check import Job, check_bundle

_BATCH = 16
_WORTH_PROCESSES = 4 * _BATCH
_MAX_WORKERS = 8


def check_all(jobs: Sequence[Job], show: Callable[[str], None]) -> Iterator[Result]:
    for done, result in enumerate(_results(jobs), 1):
        show(f"Checked {done:,} of {len(jobs):,} bundles")
        yield result


def _results(jobs: Sequence[Job]) -> Iterator[Result]:
    workers = min(_cores(), _MAX_WORKERS, len(jobs) // _BATCH)
    if workers < 2 or len(jobs) < _WORTH_PROCESSES:
        yield from map(check_bundle, jobs)
        return
    # The first bundle builds the models and compiles the templates, which forked workers then inherit.
    first = check_bundle(jobs[0])
    pool = futures.ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from chain([first], pool.map(check_bundle, jobs[1:], chunksize=_BATCH))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
