"""What the bundle holds of a cited place, as plain text."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import singledispatch

from reporter.checks.case import Case, view
from reporter.checks.rule import Citation
from reporter.model.base import Model, Record, Ref
from reporter.model.envelopes import Envelope
from reporter.model.probes import HookProbe, LoadPath, Plugin, PluginConfig
from reporter.model.provenance import ToolVersion
from reporter.model.session import Command, Edit, Incident, Run, Session, Statement, ToolCall
from reporter.model.tracker import Decision, Event, GateVerdict, Proof, Receipt, Score, Submission, Task, TaskClaim
from reporter.model.verification import TestReport
from reporter.render import describe

# Where several records were read at one place, the earlier list here says the most about it.
_MOST_TELLING_FIRST = (
    "gate_verdicts", "submissions", "claims", "decisions", "receipts", "captures", "envelopes", "commands", "edits",
    "statements", "tool_calls", "incidents", "tasks", "scores", "events", "test_reports", "plugins", "plugin_configs",
    "load_paths", "hook_probes", "runs", "sessions", "versions",
)  # fmt: skip
_OTHER_REFS = {"commands": "result_ref", "envelopes": "final_ref", "runs": "end_ref"}
_WIDEST_LINE = 400


def excerpt(case: Case, citation: Citation) -> str | None:
    if citation.excerpt:
        return shorten(citation.excerpt)
    texts = dict.fromkeys(text for record in _records_at(case).get(citation.ref, ()) if (text := _show(record)))
    return shorten("\n".join(texts)) if texts else None


def shorten(text: str, head: int = 8, tail: int = 14) -> str:
    """The first and the last lines, each of bounded length."""
    lines = text.strip("\n").split("\n")
    if len(lines) > head + tail + 2:
        lines[head:-tail] = [f"[… {len(lines) - head - tail:,} lines left out …]"]
    return "\n".join(
        line if len(line) <= 3 * _WIDEST_LINE else f"{line[:_WIDEST_LINE]} […] {line[-_WIDEST_LINE:]}" for line in lines
    )


def transcript(command: Command, head: int = 8, tail: int = 14) -> str:
    """A command and its output, as in a terminal."""
    output = "\n".join(filter(None, (command.output.strip("\n"), command.stderr.strip("\n"))))
    return "\n".join(filter(None, (f"$ {shorten(command.text, 6, 2)}", shorten(output, head, tail))))


@view
def _records_at(case: Case) -> dict[Ref, list[Record]]:
    found: dict[Ref, list[Record]] = defaultdict(list)
    for ref, record in _placed(case):
        here = found[ref]
        # A message may share its row with a call, and one row may hold several calls.
        if not here or (len(here) < 4 and _share_a_row(here[0], record)):
            here.append(record)
    return found


def _share_a_row(first: Record, other: Record) -> bool:
    return isinstance(first, Command | Edit) and isinstance(other, (type(first), Statement)) and first.ref == other.ref


def _placed(case: Case) -> Iterator[tuple[Ref, Record]]:
    for name in _MOST_TELLING_FIRST:
        for record in getattr(case.records, name):
            yield record.ref, record
            if name in _OTHER_REFS and (other := getattr(record, _OTHER_REFS[name])) and other != record.ref:
                yield other, record


def _fields(heading: str, record: Model, *names: str) -> str:
    """A heading, and the named fields that have a value."""
    values = ((name.replace("_", " "), getattr(record, name)) for name in names)
    return "\n".join(
        [heading, *(f"  {name}: {_plain(value)}" for name, value in values if value not in (None, [], {}))]
    )


def _plain(value: object) -> str:
    match value:
        case datetime():
            return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        case list():
            return ", ".join(map(_plain, value))
        case bool() | dict():
            return json.dumps(value, ensure_ascii=False, sort_keys=True)
        case Proof():
            result = f"exit {value.exit_code} at {_plain(value.at)}, output {(value.output_sha256 or '')[:8]}"
            return f"{value.command} ({result})" if value.command else value.kind
    return str(value)


_FIELDS_SHOWN: dict[type, tuple[str, ...]] = {
    GateVerdict: ("evidence gate, as reported", "task", "passed", "missing"),
    Submission: ("evidence submitted", "id", "task", "claim", "actor", "at", "commands", "files", "proofs"),
    TaskClaim: ("claim", "id", "task", "actor", "at", "lease_expires_at"),
    Decision: ("review", "task", "submission", "reviewer", "accepted", "at", "reason"),
    Receipt: ("signed acceptance proof", "task", "claim", "actor", "signer", "proofs"),
    Proof: ("capture", "command", "exit_code", "at", "output_sha256", "claim", "output"),
    Envelope: ("envelope", "ok", "status", "exit_code", "http_status", "provider", "model", "final", "error"),
    Task: ("task", "id", "title", "required_evidence"),
    Score: ("scores", "task", "blast_radius", "review_risk"),
    Event: ("event", "id", "action", "actor", "task", "at", "lease_expires_at"),
    Plugin: ("plugin", "id", "version", "status", "imported", "hooks", "root", "duplicate"),
    PluginConfig: ("plugin entry", "id", "enabled", "settings"),
    LoadPath: ("load path", "path"),
    HookProbe: ("hook probe", "hooks", "env"),
    Run: ("run", "id", "started_at", "ended_at", "status"),
    Session: ("session", "id", "started_at", "ended_at", "models"),
    ToolCall: ("tool call", "tool", "target", "at"),
    ToolVersion: ("version", "tool", "version"),
}


@singledispatch
def _show(record: Record) -> str:
    heading, *names = _FIELDS_SHOWN[type(record)]
    return _fields(heading, record, *names)


@_show.register
def _(record: Command) -> str:
    return f"{transcript(record)}\n[{describe.ending(record)}]"


@_show.register
def _(record: Edit) -> str:
    return f"{record.tool} {record.path}"


@_show.register
def _(record: Statement | Incident) -> str:
    return record.text


@_show.register
def _(record: TestReport) -> str:
    return _fields("test cases", record.summary, "passed", "failed", "errors", "skipped", "failures")
