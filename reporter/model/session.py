"""What an agent, or a captured command, did."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from reporter.model.base import Record, Ref, Time, Usage
from reporter.model.capture import Proving
from reporter.model.claims import Claim
from reporter.model.code import DriftKind
from reporter.model.effects import Effect
from reporter.model.shortcut import Rewrite, Shortcut
from reporter.model.verification import Verification

CommandState = Literal["exited", "running", "timeout", "interrupted", "refused", "unanswered", "unknown"]

LEFT_OUT = "…"
"""Stands in a shared command for the words that are not shared."""

_MAY_RUN_TESTS = re.compile(r"^(?:task|agent|spawn_agent|sessions_spawn)$|run_?tests?", re.IGNORECASE)


class Session(Record):
    """One agent's transcript. Its steps name it by `id`."""

    id: str
    runtime: str
    version: str | None = None
    agent: str | None = None
    key: str | None = None
    parent: str | None = None
    """The session that started this one as a sub-agent."""
    forked_from: str | None = None
    """The session whose history this one goes on from."""
    title: str | None = None
    """What the agent or its user named it."""
    cwd: str | None = None
    branch: str | None = None
    commit: str | None = None
    """The branch and commit on which it began."""
    models: list[str] = Field(default_factory=list)
    started_at: Time | None = None
    ended_at: Time | None = None
    seconds_at_work: int | None = None
    """Its length without the waits for the user. A sub-agent's time lies within its parent's."""
    tool_calls: int = 0
    lookups_left_out: int = 0
    """Late commands that only listed, showed or searched files. They succeeded, and are not stored."""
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
    branch: str | None = None
    """Only where the row itself records it."""
    rewound: bool = False
    """The user took it back. Only a command is stored so: it ran on edits that were then undone."""


class Action(Step):
    """A step that may change files."""

    shortcuts: list[Shortcut] = Field(default_factory=list)
    """Those that it made, or on a branch was the first to see, and that were not taken back."""
    rewrites: SkipJsonSchema[Sequence[Rewrite]] = Field(default=(), exclude=True, repr=False)
    """What they are found in. Raw, and never stored."""


class Command(Action):
    """A shell command with its result. `ref` is the call and `result_ref` the place that says how it ended."""

    text: str
    by: Literal["agent", "user", "capture", "ci"] = "agent"
    """CI's run is known only by the files of its results, so it has no line."""
    call: str | None = None
    """The id of its tool call, which the agent's hooks are given too."""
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
    effects: list[Effect] = Field(default_factory=list)
    hints: list[str] = Field(default_factory=list)
    """The kinds of check that the words which are not shared hint at."""
    only_asks: bool = False
    """Those words show that a capture only asked for a version, a listing or a state."""
    gave_envelope: bool = False
    """What it printed was a worker's envelope, which spoke for it and is not shared."""
    variant: str = ""
    """Tells apart two captures that differ only in those words."""
    proving: Proving | None = None
    failure: str = Field(default="", exclude=True, repr=False)
    """All that it printed, if one of its runs may have failed. Raw, and never stored."""

    @property
    def printed(self) -> str:
        return f"{self.output}\n{self.stderr}" if self.stderr else self.output


class Edit(Action):
    """A change to a file that took effect. One made by a shell line after its tests has that command's `end_step`."""

    path: str
    tool: str
    cwd: str | None = None
    path_digest: str | None = None
    """That of its path from the repository's root, where the repository was at hand."""
    added: int | None = None
    removed: int | None = None
    """Lines. None where the source does not show them."""
    cosmetic: bool = False
    """It changed only comments or layout, as far as the text that the source has of it shows."""
    pragma: bool = False
    """One of those comments is for a tool. Without the whole file, nothing shows what that did."""
    expectation: bool = False
    """It changed what a check expects: an assertion, a snapshot or a threshold."""
    amounts_to: DriftKind | Literal["nothing"] | None = None
    """What it did to the project, if its path is not shared and so cannot tell."""
    undoes: int | None = None
    """The step of an earlier edit. After this one, the file is as it was before that one."""
    is_whole: bool = Field(default=False, exclude=True, repr=False)
    """It wrote all of the file."""
    deletes: bool = Field(default=False, exclude=True, repr=False)
    lines: str = ""
    """The first of its changed lines, each marked + or -. Kept only if a finding cites it."""
    replacements: list[tuple[str | None, str]] = Field(default_factory=list, exclude=True, repr=False)
    """Each old text with its new one, or None with a whole file. Raw, and never stored."""
    diff: str = Field(default="", exclude=True, repr=False)
    """The first of its changed lines, each whole and marked + or -. Raw, and never stored."""


class ToolCall(Step):
    """A call that is neither a command nor an edit. Its payload is not kept."""

    tool: str
    target: str | None = None
    failed: bool = False

    @property
    def may_run_tests(self) -> bool:
        """Whether it starts a sub-agent, or is named for running tests."""
        return bool(_MAY_RUN_TESTS.search(self.tool))


class Statement(Step):
    """Text that someone wrote: a prompt, a reply, a hook's feedback, a description or the author's notes."""

    speaker: Literal["user", "agent", "hook", "envelope", "notes", "pull-request", "description", "commit"]
    """A session gave `gh` the text of a `pull-request`. The `description` is that text as it is now."""
    text: str
    ends_turn: bool = False
    inherited: bool = False
    """History that a fork took from its parent. It closes nothing."""
    claims: list[Claim] = Field(default_factory=list)

    @property
    def is_of_the_change(self) -> bool:
        """Tell whether it belongs to no session, and speaks of the code as it is."""
        return self.speaker in ("description", "commit")

    @property
    def speaks_of_tests(self) -> bool:
        return any(claim.subject == "test" and not claim.tentative for claim in self.claims)


class Incident(Step):
    """Something that the runtime did to a session: a compaction, a reset, a provider error."""

    text: str
