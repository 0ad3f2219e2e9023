"""One selector, held against records as the readers hand them over."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from reporter.collect.assertions.documents import NotJsonError, printed_documents, strings_in
from reporter.collect.assertions.excerpts import WITHHELD, Excerpts, event_label, printed
from reporter.collect.assertions.ordering import Lane, Mark
from reporter.collect.assertions.patterns import (
    JsonPath,
    Node,
    PatternError,
    TextPattern,
    fits,
    fits_path,
    place_in_line,
    same_json,
)
from reporter.collect.assertions.tally import Tally
from reporter.facts.shell.line import analyse
from reporter.model.assertions import Condition, Selector, Sighting
from reporter.model.base import Record
from reporter.model.events import Event
from reporter.model.session import Command, Edit, Session

T = TypeVar("T")

Looked = tuple[Condition | None, Callable[[], str]]
"""The condition that failed, if one did, and the way to make the excerpt."""


class Search:
    def __init__(self, selector: Selector, excerpts: Excerpts, *, ordered: bool = False) -> None:
        self.selector, self.excerpts, self.subject = selector, excerpts, selector.subject
        self.tally = Tally(getattr(selector, self.subject), ordered=ordered)
        self.path = _compiled(JsonPath, "at", selector.at)
        self.text = _compiled(TextPattern, "text", selector.text)
        self._matches = _compiled(TextPattern, "matches", selector.matches)
        self._events = 0
        self.saw_task = False

    def looks_in(self, source: str) -> bool:
        return not self.selector.source or fits_path(source, self.selector.source)

    def accepts(self, value: Any) -> bool:
        """Whether a value at `at` is the one asked for."""
        if self.selector.compares and not same_json(value, self.selector.equals):
            return False
        if not self._matches:
            return True
        return bool(self._matches.find(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)))

    def see(self, record: Record, raw: object) -> None:
        if not self.looks_in(record.ref.source):
            return
        match self.subject, record:
            case "command" | "edit", Session() as session:
                self._see_session(session)
            case "command", Command() as command:
                self._see_command(command)
            case "edit", Command(unseen_edits=True) as command:
                self.tally.caveat(
                    lane_of(command), record.ref, "a command may have changed files that it does not name"
                )
            case "edit", Edit() as edit:
                self._see_edit(edit)
            case "event", Event() as event:
                self._see_event(event, raw)

    def _see_session(self, session: Session) -> None:
        lane = session.ref.source, session.id
        self.tally.witness(lane)
        if session.lossy and (self.text or self.path):
            self.tally.gap(lane, session.ref, "this export of the session drops output")

    def _see_command(self, command: Command) -> None:
        lane, line = lane_of(command), command.text
        place = place_in_line(line, self.selector.command or "")
        # A capture is a witness of its own command only.
        if place is not None or self.selector.source:
            self.tally.witness(lane)
        if place is None:
            self.tally.other(line, partial(self.sight, command))
            return
        failed, excerpt = self._look_at_result(command)

        def sight() -> Sighting:
            ref = command.result_ref or command.ref
            return self.sight(command).model_copy(update={"ref": ref, "excerpt": excerpt()})

        if failed:
            self.tally.miss(failed, sight)
            self._note_lost_result(command, failed)
        else:
            self.tally.match(Mark(command.ref, lane, "step", (command.step, place), command.at, command), sight)

    def _look_at_result(self, command: Command) -> Looked:
        line, output = command.text, printed(command)
        whole = partial(self.excerpts.output, line, output)
        if command.state == "refused":
            return "refused", whole
        if self.selector.exit not in (None, command.exit_code):
            return "exit", whole
        if self.text and not self.text.find(output):
            return "text", whole
        if self.path:
            is_environment = analyse(line).dumps_environment
            return self._look_inside(printed_documents(output), command, is_environment) or ("at", whole)
        return None, partial(self._found_text, line, output) if self.text else whole

    def _found_text(self, line: str, output: str) -> str:
        safe = self.excerpts.without_environment(line, output)
        span = self.text and self.text.find(safe)
        return self.excerpts.around(safe, span) if span else WITHHELD

    def _look_inside(self, documents: Iterable[Any], record: Record, is_environment: bool = False) -> Looked | None:
        assert self.path
        last: Node | None = None
        try:
            for document in documents:
                for last in self.path.nodes(document):
                    if self.accepts(last.value):
                        return None, partial(self.excerpts.value, last, is_environment=is_environment)
        except (NotJsonError, RecursionError):
            self.tally.gap(lane_of(record), record.ref, "some of the JSON there could not be read")
        return ("value", partial(self.excerpts.value, last, is_environment=is_environment)) if last else None

    def _note_lost_result(self, command: Command, failed: Condition) -> None:
        if failed == "exit" and command.exit_code is None:
            self.tally.gap(lane_of(command), command.ref, "the command's exit code was not recorded")
        elif failed in ("text", "at", "value") and (
            command.output_partial or command.state in ("running", "unanswered")
        ):
            self.tally.gap(lane_of(command), command.ref, "the command's output was not recorded whole")

    def _see_edit(self, edit: Edit) -> None:
        sight, glob = partial(self.sight, edit), self.selector.edit or ""
        if fits_path(edit.path, glob) or (edit.cwd and fits(f"{edit.cwd}/{edit.path}", f"*/{glob}")):
            # An edit that shares its step with a command comes before that line's tests.
            self.tally.match(Mark(edit.ref, lane_of(edit), "step", (edit.step, -1), edit.at, edit), sight)
        else:
            self.tally.other(edit.path[-200:], sight)

    def _see_event(self, event: Event, row: object) -> None:
        self._events += 1
        self.tally.witness(lane_of(event))
        is_of_task = not self.selector.task or fits(event.task or "", self.selector.task)
        self.saw_task |= is_of_task
        if not fits(event.action, self.selector.event or ""):
            self.tally.other(event.action, partial(self.sight, event))
            return
        failed, excerpt = self._look_at_row(event, row) if is_of_task else ("task", str)

        def sight() -> Sighting:
            self.excerpts.learn(json.dumps(row, ensure_ascii=False, default=str))
            return self.sight(event).model_copy(update={"excerpt": excerpt()})

        if failed:
            self.tally.miss(failed, sight)
        else:  # The rows of a log that git has merged are not in the order of their times.
            place = event.at.timestamp(), self._events
            self.tally.match(Mark(event.ref, lane_of(event), "event", place, event.at, event), sight)

    def _look_at_row(self, event: Event, row: object) -> Looked:
        excerpt: Callable[[], str] = str
        if self.text:
            found = ((text, self.text.find(text)) for text in strings_in(row))
            excerpt = next((partial(self.excerpts.around, text, span) for text, span in found if span), str)
            if excerpt is str:
                return "text", str
        if self.path:
            return self._look_inside([row], event) or ("at", str)
        return None, excerpt

    def sight(self, record: Record) -> Sighting:
        """What a record is, without its output."""
        match record:
            case Command():
                label = self.excerpts.label(record.text)
                return Sighting(ref=record.ref, label=label, exit_code=record.exit_code, at=record.at)
            case Edit():
                return Sighting(ref=record.ref, label=self.excerpts.label(record.path), at=record.at)
            case Event():
                return Sighting(ref=record.ref, label=self.excerpts.label(event_label(record)), at=record.at)
        return Sighting(ref=record.ref)


def lane_of(record: Record) -> Lane:
    return record.ref.source, getattr(record, "session", None)


def _compiled(kind: Callable[[str], T], key: str, source: str | None) -> T | None:
    try:
        return None if source is None else kind(source)
    except PatternError as error:
        raise PatternError(key, f"`{key}` {error}") from error
