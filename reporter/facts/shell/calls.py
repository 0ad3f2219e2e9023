"""Describes the calls that a script makes, and how their exit codes combine."""

from dataclasses import dataclass, field
from typing import Literal

from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.words import Argv


@dataclass(slots=True, eq=False)
class ShellCall:
    """This is a simple command, its wrappers peeled. Redirects into files make one of their own, with no `argv`."""

    argv: Argv
    text: str = ""
    directory: str = ""
    stdin: str = ""
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    """Where its output is redirected, joined to the shell's folder."""
    run: Invocation | None = None
    status: Literal["own", "shared", "hidden"] = "own"
    certain: bool = True
    """It runs on this file system, and in no branch."""
    repeated: bool = False
    logs_run: bool = False
    """What it prints is the output of a run."""
    filters: list[Argv] = field(default_factory=list)
    """The commands that its output is piped through, and that may keep only a part."""
    logs: list[str] = field(default_factory=list)
    """The files that get its output, by a redirect or `tee`."""
    merges_stderr: bool = False
    background: bool = False
    remote: bool = False
    settings: list[str] = field(default_factory=list)
    """The variables that are set for it alone, as `NAME=value`."""
    redirected: bool = False
    """What it prints goes to a file."""
    requires: "ShellCall | None" = None
    """The run that has to succeed for the line to get here."""
    unless: "ShellCall | None" = None
    """The run that has to fail for the line to get here."""
    exit_label: tuple[str, str] | None = None
    """What the line prints before and after this command's exit code."""
    shares_printed_exit: bool = False
    """A later command of its chain may have given that code."""


@dataclass(slots=True)
class Flow:
    """This holds the calls of a part of a script, each with its status as to that part's exit code."""

    calls: list[ShellCall]
    ends: Literal["well", "badly", "either"] = "either"
    exits: bool = False
    """Its failure ends the script."""

    def hide(self) -> None:
        for call in self.calls:
            call.status = "hidden"


def deciding_runs(flow: Flow) -> list[ShellCall]:
    return [call for call in flow.calls if call.run and call.status != "hidden"]


def all_of(flows: list[Flow], *, in_turn: bool = True) -> Flow:
    """Join parts of which any one's failure is the failure of the whole."""
    fallible = [flow for flow in flows if flow.ends != "well"]
    required = None
    for flow in flows:
        for call in flow.calls:
            call.requires = call.requires or required
            if flow.ends != "well" and len(fallible) > 1 and call.status == "own":
                call.status = "shared"
        if flow.ends != "well" and in_turn and (runs := deciding_runs(flow)):
            required = runs[-1]
    whole = Flow([call for flow in flows for call in flow.calls], exits=any(flow.exits for flow in flows))
    whole.ends = "well" if not fallible else "badly" if fallible[-1].ends == "badly" else "either"
    return whole


def or_else(attempt: Flow, fallback: Flow) -> Flow:
    fallback.hide()
    sole = next((call for call in deciding_runs(attempt) if call.status == "own"), None)
    for call in fallback.calls:
        call.certain, call.unless = False, sole
    calls = attempt.calls + fallback.calls
    if fallback.ends == "badly":
        return Flow(calls, attempt.ends, fallback.exits)
    attempt.hide()
    return Flow(calls, "well" if "well" in {attempt.ends, fallback.ends} else "either", fallback.exits)
