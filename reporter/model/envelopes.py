"""What a runtime answered when it was asked to run a turn or a model call."""

from typing import Literal

from reporter.model.base import Record, Ref, Time, Usage


class Envelope(Record):
    """A runtime's one-object answer, with what is known of the request."""

    shape: Literal["exec", "gateway", "cli-error", "llm-task"]
    ok: bool | None = None
    status: str | None = None
    final: str | None = None
    final_ref: Ref | None = None
    error: str | None = None
    run: str | None = None
    session: str | None = None
    agent: str | None = None
    provider: str | None = None
    model: str | None = None
    exit_code: int | None = None
    at: Time | None = None
    tool_calls: int | None = None
    usage: Usage | None = None


class WorkerProfile(Record):
    """A registry's terms for running a program as a worker."""

    name: str
