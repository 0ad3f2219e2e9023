"""Spares the commands the search for reference cycles, which records do not form."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_COLLECTIONS = 300_000


def collect_cycles_seldom() -> None:
    """For work on many bundles, each of which is let go when it is done."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """For work on one bundle, all of which stays alive to the end."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or the collections that were put off would follow now, and at exit.
        gc.enable()
