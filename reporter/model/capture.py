"""The file that `reporter capture` writes. It is raw: nothing in it is redacted."""

from typing import Literal

from pydantic import ConfigDict, Field

from reporter.model.base import Model, Time
from reporter.model.code import CodeState

CAPTURE_VERSION = 1

Ending = Literal["exited", "timeout", "interrupted", "refused"]
"""By itself; stopped for taking too long; stopped by a signal to reporter; never started."""
Proving = Literal["without", "with"]
"""Which run of `reporter prove` it is: on the base's source with the branch's tests, or on the branch."""


class Capture(Model):
    """One run of a command."""

    model_config = ConfigDict(extra="ignore")

    reporter_capture: int = CAPTURE_VERSION
    argv: list[str] = Field(min_length=1)
    cwd: str
    user: str | None = None
    host: str | None = None
    """Both are recorded so that they can be masked, wherever the file is collected."""
    env: dict[str, str | None] = {}
    """None for a variable that was asked for and not set."""
    started_at: Time
    ended_at: Time
    state: Ending
    exit_code: int | None = None
    """Only if it ended by itself. Death by signal N is 128 + N, as in a shell."""
    stdout: str = ""
    stderr: str = ""
    bytes_left_out: int = 0
    code: CodeState | None = None
    proving: Proving | None = None
