"""What an agent, or a captured command, did."""

from typing import Literal

from pydantic import Field

from reporter.model.base import Record, Ref, Time, Usage
from reporter.model.claims import Claim
from reporter.model.verification import Verification

CommandState = Literal["exited", "running", "timeout", "interrupted", "refused", "unanswered", "unknown"]


class Session(Record):
    """One agent's transcript. Its steps name it by `id`."""

    id: str
    runtime: str
    version: str | None = None
    agent: str | None = None
    key: str | None = None
    parent: str | None = None
    """The session that started this one as a sub-agent."""
    cwd: str | None = None
    models: list[str] = Field(default_factory=list)
    started_at: Time | None = None
    ended_at: Time | None = None
    tool_calls: int = 0
    usage: Usage | None = None
    lossy: bool = False
    """Read from an export that is known to drop output."""


class Run(Record):
    """One turn of a session, as the runtime logged it."""

    id: str
    session: str
    key: str | None = None
    agent: str | None = None
    started_at: Time | None = None
    ended_at: Time | None = None
    end_ref: Ref | None = None
    status: str | None = None


class Step(Record):
    """Something that happened at a known place in its source. `step` orders it there, whatever the clocks say."""

    session: str | None = None
    step: int = 0
    at: Time | None = None


class Command(Step):
    """A shell command with its result. `ref` is the call and `result_ref` the place that says how it ended."""

    text: str
    by: Literal["agent", "user", "capture"] = "agent"
    argv: list[str] = Field(default_factory=list)
    """Only where the source has the words apart."""
    programs: list[str] = Field(default_factory=list)
    """The programs that the line runs, behind any wrappers."""
    cwd: str | None = None
    result_ref: Ref | None = None
    end_step: int = 1
    ended_at: Time | None = None
    state: CommandState = "exited"
    exit_code: int | None = None
    failed: bool = False
    """The source marks it as failed. Output is never judged here."""
    background: bool = False
    output: str = ""
    stderr: str = ""
    """Only where the source keeps the two streams apart."""
    output_partial: bool = False
    """The runtime did not keep the output as it was printed."""
    output_digests: list[str] = Field(default_factory=list)
    """SHA-256 of the raw output, whole and as hooks cut it. Kept only where a proof names this command."""
    env: dict[str, str] = Field(default_factory=dict)
    """Variables that a capture recorded or an environment dump showed."""
    verifications: list[Verification] = Field(default_factory=list)
    cannot_fail: bool = False
    """The line exits 0 whatever happens."""
    unseen_edits: bool = False
    """It may have changed files that its line does not name."""


class Edit(Step):
    """A change to a file that took effect. One made by a shell line after its tests has that command's `end_step`."""

    path: str
    tool: str
    cwd: str | None = None


class ToolCall(Step):
    """A call that is neither a command nor an edit. Its payload is not kept."""

    tool: str
    target: str | None = None
    failed: bool = False


class Statement(Step):
    """Text that someone wrote: a prompt, an agent's message, an envelope's final text or the author's notes."""

    speaker: Literal["user", "agent", "envelope", "notes", "pull-request"]
    text: str
    ends_turn: bool = False
    claims: list[Claim] = Field(default_factory=list)


class Incident(Step):
    """Something that the runtime did to a session: a compaction, a reset, a provider error."""

    text: str
