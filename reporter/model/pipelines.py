"""Pipelines of gated steps, and their runs."""

from reporter.model.base import Record


class Pipeline(Record):
    """A pipeline as it is declared."""

    name: str


class LibraryStep(Record):
    """A step that pipelines take by name."""

    name: str


class PipelineRun(Record):
    """One run of a pipeline."""

    id: str
    tool_calls: int | None = None
