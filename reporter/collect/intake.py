"""Takes records from the readers: works out what needs their whole text, then cuts that text down."""

import hashlib
from collections.abc import Sequence
from typing import Protocol

from reporter.model.base import Record
from reporter.model.envelopes import Envelope
from reporter.model.evidence import Records
from reporter.model.probes import Probe
from reporter.model.provenance import ToolVersion
from reporter.model.session import Command, Edit, Incident, Statement
from reporter.model.tracker import Proof, Receipt, Submission
from reporter.prose.claims import find_claims
from reporter.prose.pull_requests import pull_request_body
from reporter.redact.redactor import Redactor
from reporter.shell.line import ShellLine, analyse
from reporter.shell.verifications import read_verifications
from reporter.sources.reader import read_output
from reporter.sources.source import Source
from reporter.sources.versions import version_in

# Characters kept from the head and from the tail.
_COMMAND_LINE = (1200, 300)
_TELLING_OUTPUT = (1200, 2400)
_ROUTINE_OUTPUT = (600, 300)
_MESSAGE = (3000, 3000)
_ASIDE = (400, 200)

_HOOK_OUTPUT_CAP = 4000
"""Anvil's OpenClaw hook hashes only this many UTF-16 units of the output."""


class Watcher(Protocol):
    """Something that must see the input before it is cut or narrowed."""

    def see_record(self, record: Record, raw: object) -> None: ...

    def see_source(self, source: Source) -> None: ...


class Intake:
    """The sink of one attempt's readers."""

    def __init__(self, redactor: Redactor, test_commands: Sequence[str] = (), watcher: Watcher | None = None) -> None:
        self.records = Records()
        self.watcher = watcher
        self.learn, self.learn_name = redactor.learn, redactor.learn_name
        self._redactor, self._clip = redactor, redactor.clip
        self._test_commands = tuple(test_commands)

    def add(self, record: Record, raw: object = None) -> None:
        match record:
            case Command():
                self._examine(record)
            case Statement(speaker="agent" | "envelope" | "pull-request"):
                record.claims = find_claims(record.text)
        if self.watcher:
            self.watcher.see_record(record, raw)
        self._cut(record)
        self.records.add(record)

    def _examine(self, command: Command) -> None:
        if command.state == "refused":
            return
        line = analyse(command.text, self._test_commands)
        printed = f"{command.output}\n{command.stderr}" if command.stderr else command.output
        command.verifications = read_verifications(line, printed)
        command.cannot_fail, command.unseen_edits = line.cannot_fail, line.unseen_edits
        command.programs = list(dict.fromkeys(argv[0] for argv in line.commands if argv))
        command.output_digests = _output_digests(command)
        if line.version_of and not command.failed and (version := version_in(printed)):
            self.add(ToolVersion(ref=command.result_ref or command.ref, tool=line.version_of, version=version))
        if command.state != "unanswered":
            self._add_edits(command, line)
        if not command.failed and (body := pull_request_body(command.text, line)):
            said = {"ref": command.ref, "session": command.session, "step": command.end_step, "at": command.at}
            self.add(Statement.model_validate(said | {"speaker": "pull-request", "text": body}))
        read_output(command, set(command.programs), self)

    def _add_edits(self, command: Command, line: ShellLine) -> None:
        for edit in line.edits:
            step = command.end_step if edit.after_verification else command.step
            place = {"ref": command.ref, "session": command.session, "step": step, "at": command.at}
            self.add(Edit.model_validate(place | {"path": edit.path, "tool": "shell", "cwd": command.cwd}))

    def _cut(self, record: Record) -> None:
        clip = self._clip
        match record:
            case Command():
                self._cut_command(record)
            case Statement():
                whole = record.ends_turn or record.speaker == "envelope"
                record.text = clip(record.text, *(_MESSAGE if whole else _ASIDE))
            case Incident():
                record.text = clip(record.text, *_ASIDE)
            case Probe():
                record.text = clip(record.text, *_MESSAGE)
            case Envelope():
                record.final = record.final and clip(record.final, *_MESSAGE)
                record.error = record.error and clip(record.error, *_ASIDE)
            case Proof():
                self._cut_proof(record)
            case Submission() | Receipt():
                for proof in record.proofs:
                    self._cut_proof(proof)

    def _cut_command(self, command: Command) -> None:
        # The gate still finds a dump among a test run's output, which must not be lost with it.
        if not command.verifications and analyse(command.text, self._test_commands).dumps_environment:
            command.output, harmless = self._redactor.deny_environment(command.output)
            command.env = harmless | command.env
        telling = command.verifications or command.failed or command.by == "capture"
        command.text = self._clip(command.text, *_COMMAND_LINE)
        command.output = self._clip(command.output, *(_TELLING_OUTPUT if telling else _ROUTINE_OUTPUT))
        command.stderr = command.stderr and self._clip(command.stderr, *_ROUTINE_OUTPUT)

    def _cut_proof(self, proof: Proof) -> None:
        if proof.command is None:
            return
        line = analyse(proof.command, self._test_commands)
        proof.cannot_fail = line.cannot_fail
        proof.verifications = read_verifications(line, proof.output or "")
        if proof.output and line.dumps_environment:
            proof.output, _ = self._redactor.deny_environment(proof.output)
        proof.output = proof.output and self._clip(proof.output, *(_TELLING_OUTPUT if proof.verifications else _ASIDE))


def _output_digests(command: Command) -> list[str]:
    if "***" in command.output or "…" in command.output:
        return []  # The runtime may have masked a secret, and then this is not the output that a hook hashed.
    whole = command.output + command.stderr  # Runtimes trim the last newline, and a hook may not.
    start = whole[:_HOOK_OUTPUT_CAP]
    if not start.isascii():
        start = start.encode("utf-16-le", "replace")[: 2 * _HOOK_OUTPUT_CAP].decode("utf-16-le", "replace")
    return [
        hashlib.sha256(text.encode(errors="replace")).hexdigest()
        for text in dict.fromkeys((whole, f"{whole}\n", start))
    ]
