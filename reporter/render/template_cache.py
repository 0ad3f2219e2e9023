"""Keeps compiled templates between runs. Compiling them is 7% of a small report."""

from contextlib import suppress

from jinja2 import FileSystemBytecodeCache
from jinja2.bccache import Bucket

from reporter.model.version import TOOL_VERSION


class TemplateCache(FileSystemBytecodeCache):
    """Jinja checks each entry against its template's text. A cache that fails only costs time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache() -> TemplateCache | None:
    """In Jinja's own temporary folder, which it refuses unless it is this user's alone."""
    try:
        return TemplateCache(pattern=f"reporter-{TOOL_VERSION}-%s")
    except (OSError, RuntimeError):
        return None
