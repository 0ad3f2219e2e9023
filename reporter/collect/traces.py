"""Finds, for what an agent says that it made, the step that shows it or that may have done it out of sight.

A shared bundle has neither the outputs nor the names that this takes, so each claim keeps the answer.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from reporter.facts.shell.edits import only_formats
from reporter.facts.shell.line import analyse
from reporter.facts.shell.programs import is_bystander
from reporter.model.base import Record, Ref
from reporter.model.claims import OF_DEEDS, Claim, Trace
from reporter.model.evidence import Records
from reporter.model.roles import is_source
from reporter.model.session import Command, Edit, Incident, Statement, Step, ToolCall

_ID = re.compile(rb"x{7,}")
_HEX = bytes(ord("x" if chr(code) in "0123456789abcdef" else " ") for code in range(256))
_TEST = re.compile(
    r"\b(?:def|func|function|class) +([tT]est\w*)|(?:@Test|#\[(?:\w+::)?test|\[Fact|\[Test)\b[^(]{0,200}?(\w+)\("
    r"|\b(?:it|test|It)[( ]['\"`]([^\n]{1,200}?)['\"`][, ]"
)
_NAME = re.compile(r"[tT]est\w+")
_HAS_CASES = re.compile(r"(?m)[pP]arametri|\.each\b|\.Run\(|^\s*for\b|forEach|subTest|>>> |rstest|Theory|\w+Case\(")
_OF_TESTS = re.compile(r"(?i)test|spec|\.feature$")
_MAY_DO = {
    "commit": r"\bgit (?:\S+ ){0,4}?(?:commit|merge|rebase|revert|cherry-pick|am|ci)\b|\bgh (?:pr merge|api .*PUT)"
    r"|^[\w-]*(?:commit|push|create_or_update)[\w-]*$",
    "push": r"\b(?:git|docker) (?:\S+ ){0,4}?push|\bg(?:h|lab) (?:[pm]r (?:create|merge)|api .*(?:PUT|/git/)|repo [cs])"
    r"|^[\w-]*(?:push|create_or_update|create_?pull)[\w-]*$",
}
"""In a command line or a tool's name."""
_WRITING_TOOL = re.compile(r"(?i)(?:write|create|edit|update|replace|insert).*(?:file|symbol)")
_AS_IF_DONE = {"commit": "nothing to commit", "push": "is up to date with '"}


class _Written(NamedTuple):
    ref: Ref
    tests: set[str]
    may_hold_more: bool
    mentions: str
    """All that could be a test's name, in lower case."""


class Traces:
    """Sees each record before its text is cut."""

    def __init__(self) -> None:
        self._ids: dict[bytes, Ref | None] = {}
        self._written: list[_Written] = []

    def hear(self, text: str, ref: Ref | None = None) -> None:
        """Note what may be the id of a commit, by its first digits, in a text that the agent was given."""
        data = text.encode(errors="replace")
        marks, end = data.translate(_HEX), 0
        while (start := marks.find(b"xxxxxxx", end)) >= 0 and (digits := _ID.match(marks, start)):
            self._ids[data[start : start + 7]], end = self._ids.get(data[start : start + 7]) or ref, digits.end()

    def see(self, record: Record) -> None:
        match record:
            case Command():
                self.hear(record.printed, record.result_ref or record.ref)
                if record.unseen_edits or "<<" in record.text:
                    self._note_tests(record.ref, "", [(None, record.text)])
            case Statement(speaker="user" | "hook") | Incident():
                self.hear(record.text, record.ref)
            case Edit(rewound=False):
                self._note_tests(record.ref, record.path.rpartition("/")[2], record.replacements)

    def _note_tests(self, ref: Ref, name: str, replacements: list[tuple[str | None, str]]) -> None:
        is_of_tests, new = bool(_OF_TESTS.search(name)), "\n".join(new for _, new in replacements)
        if is_of_tests or "test" in new or "Test" in new or "it(" in new or ">>> " in new:
            tests = _tests_in(new) - _tests_in("\n".join(old or "" for old, _ in replacements))
            has_cases = (tests or ">>> " in new) and _HAS_CASES.search(new)
            mentions = " ".join({*_NAME.findall(new), *tests}).lower()
            self._written.append(_Written(ref, tests, bool(has_cases or (is_of_tests and not tests)), mentions))

    def fill_in(self, records: Records) -> None:
        """Only a session's last word on a subject counts, so an earlier one is left in doubt."""
        commits = (commit for change in records.changes for commit in (change.base, *(c.id for c in change.commits)))
        self.hear(" ".join([*commits, *(session.commit or "" for session in records.sessions)]))
        settled, seen = set[object](), set[object]()
        for said in (said for said in reversed(records.statements) if said.speaker == "agent" and said.ends_turn):
            claims, past = [claim for claim in said.claims if claim.subject in (*OF_DEEDS, "added")], None
            for claim in (claim for claim in claims if claim.success):
                if (said.session, claim.subject) in settled or (claim.tentative and said.session in seen):
                    claim.trace = Trace(step=said.step)
                else:
                    claim.trace = self._trace(past := past or _Past(records, said), claim)
            settled.update((said.session, claim.subject) for claim in claims if not claim.tentative)
            seen.add(said.session)

    def _trace(self, past: "_Past", claim: Claim) -> Trace | None:
        if claim.subject in _MAY_DO:
            return past.in_git(claim.subject)
        name = "".join(claim.scope)
        if claim.subject == "id":
            digits = name[:7].encode()
            if digits in self._ids:
                return Trace(ref=self._ids[digits], is_sure=True)
            return Trace() if any(map(_lost_its_id, past.steps)) else past.out_of_sight()
        if claim.subject == "change" and not claim.names_test:
            tail = "/" + re.sub(r"^(?:[.~]*/)+", "", name.lower())
            edits = (step for step in past.steps if isinstance(step, Edit))
            if edit := next((e for e in edits if f"/{e.path.lower()}".replace("\\", "/").endswith(tail)), None):
                return Trace(ref=edit.ref, is_sure=not edit.removed)
            return past.naming(tail.rpartition("/")[2].rpartition(".")[0] or name) or past.out_of_sight(_generates)
        if name and not name.lower().startswith("test"):  # A title is often paraphrased.
            return Trace()
        refs = {step.ref for step in past.steps}
        written = [found for found in self._written if found.ref in refs]
        tests = {test: found.ref for found in written for test in sorted(found.tests) if test.startswith(name)}
        if len(tests) >= (claim.amount or 1):
            return Trace(ref=[*tests.values()][-1], is_sure=True, tests=len(tests))
        if any(name.lower() in found.mentions if name else found.may_hold_more for found in written):
            return Trace()
        if any(isinstance(step, Edit) and step.added is None and _OF_TESTS.search(step.path) for step in past.steps):
            return Trace()
        # A session that edits nothing, and looks at tests, reports on what was there.
        name = name if any(isinstance(step, Edit) for step in past.steps) else "test"
        trace = (name and past.naming(name)) or past.out_of_sight(_generates)
        return trace or (Trace(tests=len(tests), is_sure=True) if tests else None)


class _Past:
    """The steps of a session and its sub-agents up to one of its messages."""

    def __init__(self, records: Records, said: Statement) -> None:
        self._helpers = {session.id for session in records.sessions if session.parent == said.session}
        steps: list[Step] = [*records.commands, *records.edits, *records.tool_calls, *records.incidents]
        own = sorted((s for s in steps if s.session == said.session and s.step < said.step), key=lambda s: s.step)
        self.steps = [*own, *(step for step in steps if step.session in self._helpers)]
        turns = (s.step for s in records.statements if s.ends_turn and s.session == said.session and s.step < said.step)
        self._said, self._own = said, own
        self._began = min(max(turns, default=0), self._last(lambda step: isinstance(step, Edit)))
        self._is_resumed = any(s.id == said.session and (s.forked_from or s.lossy) for s in records.sessions)
        self._is_resumed |= any(damage.ref.source == said.ref.source for damage in records.damage)

    def naming(self, name: str) -> Trace | None:
        texts = (text for step in self.steps for text in _texts(step))
        is_masked = any(isinstance(step, Edit) and "REDACTED" in step.path for step in self.steps)
        return Trace() if is_masked or any(name.lower() in text.lower() for text in texts) else None

    def in_git(self, verb: str) -> Trace | None:
        """Only what follows the work can have committed it, and only what follows a commit can have pushed that."""
        since = self._last(lambda step: _is_work(step) or (verb == "push" and "commit" in _endings(step)))
        # A hook may make the commit itself and leave git nothing to do, which a look at it then shows.
        has_failed = verb == "commit" and any(_endings(step).get(verb, "done") != "done" for step in self._own)
        return self.out_of_sight(partial(_may_do, verb, _MAY_DO[verb] + r"|\bgit show\b" * has_failed), since)

    def out_of_sight(self, may_have: Callable[[Step], object] | None = None, since: int | None = None) -> Trace | None:
        """Find the last step that may have done it: as a rule in this turn, or before a compaction."""
        for step in reversed(self.steps):
            place = step.step if step.session == self._said.session else self._said.step
            if isinstance(step, Incident) and "compacted" in step.text:
                return Trace()
            is_delegated = isinstance(step, ToolCall) and step.may_run_tests and not self._helpers
            if may_have and place >= (self._began if since is None else since) and (is_delegated or may_have(step)):
                return Trace(step=place)
        return Trace() if self._is_resumed else None

    def _last(self, fits: Callable[[Step], object]) -> int:
        return next((step.step for step in reversed(self._own) if fits(step)), 0)


def _is_work(step: Step) -> bool:
    return isinstance(step, Edit) and is_source(step.path) and "/tmp/" not in step.path


def _endings(step: Step) -> dict[str, str | None]:
    return {effect.kind: effect.ended for effect in step.effects} if isinstance(step, Command) else {}


def _lost_its_id(step: Step) -> bool:
    """Git prints the id of each commit unless it is told not to, so the session lacks what the agent saw."""
    if not isinstance(step, Command) or _endings(step).get("commit") != "done":
        return False
    return step.output_partial or not (step.output or re.search(r" -a?q| --quiet|>", step.text.partition("\n")[0]))


def _may_do(verb: str, pattern: str, step: Step) -> object:
    if isinstance(step, ToolCall):
        return not step.failed and re.search(pattern, step.tool.lower())
    if not isinstance(step, Command) or step.state == "refused" or verb in _endings(step):
        return False
    return _AS_IF_DONE[verb] in step.output or (
        not step.failed and (_is_a_script(step) or re.search(pattern, step.text))
    )


def _generates(step: Step) -> object:
    if isinstance(step, ToolCall):
        return not step.failed and _WRITING_TOOL.search(step.tool)
    return isinstance(step, Command) and (_endings(step).keys() & {"change", "merge"} or _is_a_script(step))


def _is_a_script(command: Command) -> bool:
    unknown = (call for call in analyse(command.text).calls if call.argv and not is_bystander(call.argv[0]))
    return any((not call.run or call.run.tentative) and not only_formats(call.argv) for call in unknown)


def _texts(step: Step) -> Iterable[str]:
    if isinstance(step, Command):
        return () if step.failed else (step.text, step.output)
    return [step.path] if isinstance(step, Edit) else [step.target or ""] if isinstance(step, ToolCall) else ()


def _tests_in(text: str) -> set[str]:
    return {"".join(groups) for groups in _TEST.findall(text)}
