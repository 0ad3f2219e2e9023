"""One selector, held against records as the readers hand them over."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from reporter.collect.assertions.contents import SeenValue, ValueFinder, as_text
from reporter.collect.assertions.documents import NotJsonError, printed_documents, strings_in
from reporter.collect.assertions.excerpts import WITHHELD, Excerpts, event_label
from reporter.collect.assertions.ordering import Lane, Mark
from reporter.collect.assertions.patterns import fits, fits_path, place_in_line
from reporter.collect.assertions.tally import KEPT, Tally
from reporter.facts.runners.output import plain
from reporter.facts.shell.line import analyse
from reporter.model.assertions import DeclaredAssertion, Selector
from reporter.model.base import Record
from reporter.model.events import Event
from reporter.model.resolutions import Condition, Sighting
from reporter.model.session import Command, Edit, Session

LONGEST_VALUE = 200
_KEPT_FOR_AN_EXCERPT = 20


class Search:
    def __init__(self, selector: Selector, excerpts: Excerpts, assertion: DeclaredAssertion | None = None) -> None:
        self.selector, self.excerpts, self.subject = selector, excerpts, selector.subject
        self.role = assertion.role if assertion and assertion.is_quotation else None
        kept = _KEPT_FOR_AN_EXCERPT if self.role == "excerpt" else KEPT
        self.tally = Tally(getattr(selector, self.subject), ordered=bool(assertion and assertion.order), kept=kept)
        self.contents = ValueFinder(selector, excerpts)
        self._events = 0
        self.saw_task = False

    def looks_in(self, source: str) -> bool:
        return not self.selector.source or fits_path(source, self.selector.source)

    def take(self, mark: Mark, readings: Iterable[SeenValue], sight: Callable[[], Sighting]) -> Condition | None:
        """Count one thing by the values in it. Gives the condition that failed, if none of them would do."""
        miss, matched = None, False
        for reading in readings:
            if reading.failed:
                miss = reading
                continue
            matched = True
            if self.role == "value":
                self.tally.match_value(mark.lane, reading.value, partial(_with_value, sight, reading))
            else:
                self.tally.match(mark, partial(_with_excerpt, sight, reading))
            if not self.role:
                break
        if matched or not miss or not miss.failed:
            return None
        self.tally.miss(miss.failed, partial(_with_excerpt, sight, miss))
        return miss.failed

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
        if session.lossy and (self.contents.text or self.contents.path):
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

        def sight() -> Sighting:
            return self.sight(command).model_copy(update={"ref": command.result_ref or command.ref})

        mark = Mark(command.ref, lane, "step", (command.step, place), command.at, command)
        if failed := self.take(mark, self._read_result(command), sight):
            self._note_lost_result(command, failed)

    def _read_result(self, command: Command) -> Iterator[SeenValue]:
        line, output, contents = command.text, plain(command.printed).strip("\n"), self.contents
        whole = SeenValue(None, output, partial(self.excerpts.output, line, output))
        if command.state == "refused":
            yield whole._replace(failed="refused")
        elif self.selector.exit not in (None, command.exit_code):
            yield whole._replace(failed="exit")
        elif not contents.has_text([output]):
            yield whole._replace(failed="text")
        elif contents.path:
            yield whole._replace(failed="at")
            yield from self._read_json(printed_documents(output), command, analyse(line).dumps_environment)
        elif not contents.text:
            yield whole
        elif (safe := self.excerpts.without_environment(line, output)) == output:
            yield from contents.in_text(output)
        else:
            shown = {seen.value: seen.excerpt for seen in contents.in_text(safe)}
            yield from (
                seen._replace(excerpt=shown.get(seen.value, lambda: WITHHELD)) for seen in contents.in_text(output)
            )

    def _read_json(self, documents: Iterable[Any], record: Record, is_environment: bool = False) -> Iterator[SeenValue]:
        try:
            for document in documents:
                yield from (seen for _, seen in self.contents.in_json(document, is_environment=is_environment))
        except (NotJsonError, RecursionError):
            self.tally.gap(lane_of(record), record.ref, "some of the JSON there could not be read")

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
            mark = Mark(edit.ref, lane_of(edit), "step", (edit.step, -1), edit.at, edit)
            self.take(mark, [self._by_label(edit.path)], sight)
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

        def sight() -> Sighting:
            self.excerpts.learn(json.dumps(row, ensure_ascii=False, default=str))
            return self.sight(event)

        # The rows of a log that git has merged are not in the order of their times.
        mark = Mark(event.ref, lane_of(event), "event", (event.at.timestamp(), self._events), event.at, event)
        self.take(mark, self._read_row(event, row) if is_of_task else [SeenValue("task", None, str)], sight)

    def _read_row(self, event: Event, row: object) -> Iterator[SeenValue]:
        if not self.contents.has_text(strings_in(row)):
            yield SeenValue("text", None, str)
        elif self.contents.path:
            yield SeenValue("at", None, str)
            yield from self._read_json([row], event)
        elif self.contents.text:
            yield from (seen for text in strings_in(row) for seen in self.contents.in_text(text))
        else:
            yield self._by_label(event_label(event))

    def _by_label(self, label: str) -> SeenValue:
        """A thing with nothing in it to quote. A value needs an excerpt to stand in."""
        return SeenValue(None, label, partial(self.excerpts.label, label) if self.role == "value" else str)

    def sight(self, record: Command | Edit | Event) -> Sighting:
        """Say what a record is, without its output."""
        if isinstance(record, Command):
            label = self.excerpts.label(record.text)
            return Sighting(ref=record.ref, label=label, exit_code=record.exit_code, at=record.at)
        label = self.excerpts.label(record.path if isinstance(record, Edit) else event_label(record))
        return Sighting(ref=record.ref, label=label, at=record.at)


def lane_of(record: Record) -> Lane:
    return record.ref.source, getattr(record, "session", None)


def _with_excerpt(sight: Callable[[], Sighting], reading: SeenValue) -> Sighting:
    return sight().model_copy(update={"excerpt": reading.excerpt()})


def _with_value(sight: Callable[[], Sighting], reading: SeenValue) -> Sighting:
    text = as_text(reading.value).strip()
    fits_a_sentence = 0 < len(text) <= LONGEST_VALUE and "\n" not in text
    return _with_excerpt(sight, reading).model_copy(update={"value": text if fits_a_sentence else None})
