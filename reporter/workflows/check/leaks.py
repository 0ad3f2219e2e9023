"""`check --leaks` finds what a stored bundle should not hold, and keeps the check from repeating it."""

import json
from collections.abc import Callable
from dataclasses import replace

from reporter.checks.change.surroundings import leak_observations
from reporter.checks.rule import Observation
from reporter.model.bundle import Bundle
from reporter.redact.leaks import find_leaks
from reporter.redact.redactor import Redactor


def rescan(bundle: Bundle, on_compile: Callable[[], None] | None) -> tuple[list[Observation], Bundle]:
    """Return what leaks, and the bundle with that masked for logs and comments to quote. Its digests are left alone."""
    document = json.loads(bundle.data)
    if leaks := find_leaks(document, on_compile):
        bundle = replace(bundle, content=Bundle.parse(json.dumps(Redactor().redact(document)).encode()).content)
    return list(leak_observations(leaks)), bundle
