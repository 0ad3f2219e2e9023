"""Takes records from the readers: works out what needs their whole text, then cuts that text down."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import singledispatch
from typing import TYPE_CHECKING, Any, Self

from reporter.collect.commands import Examiner
from reporter.collect.cutting import STEPS_IN_FULL, cut, is_late, texts_of
from reporter.collect.hooks import output_digests
from reporter.collect.lookups import Lookups, is_lookup
from reporter.collect.prompts import PromptFilter
from reporter.collect.remarks import sifted
from reporter.collect.shortcuts import keep_for_shortcuts, note_shortcuts
from reporter.collect.traces import Traces
from reporter.collect.undoing import note_undoing
from reporter.facts.prose.claims import find_claims
from reporter.facts.runners.names import named_cases
from reporter.facts.shell.line import analyse
from reporter.model.base import Record, Ref
from reporter.model.evidence import Records
from reporter.model.provenance import Limit
from reporter.model.session import Command, Edit, Statement, Step, ToolCall
from reporter.redact.redactor import Redactor
from reporter.sources.reader import read_output
from reporter.sources.source import Source

if TYPE_CHECKING:
    from reporter.collect.assertions.resolver import Resolver


class Clipper(Redactor):
    """Cuts text to size, and does nothing else."""

    def __init__(self) -> None:
        pass

    def learn(self, text: str) -> None:
        pass

    def learn_name(self, kind: str, value: str) -> None:
        pass

    def clip(self, text: str, head: int, tail: int) -> str:
        return text if len(text) <= head + tail else f"{text[:head]}\n…\n{text[len(text) - tail :]}"

    def deny_environment(self, output: str) -> tuple[str, dict[str, str]]:
        return "", {}


class Intake:
    """The sink of one attempt's readers."""

    def __init__(
        self,
        redactor: Redactor,
        test_commands: Sequence[str],
        resolver: "Resolver | None" = None,
        prompts: PromptFilter | None = None,
        *,
        keeps_edited_text: bool = False,
        keeps_test_names: bool = False,
    ) -> None:
        self.records = Records()
        self.redactor, self.test_commands, self._resolver = redactor, tuple(test_commands), resolver
        self.learn_name, self.clip, self.traces = redactor.learn_name, redactor.clip, Traces()
        self._prompts, self._keeps_edited_text = prompts or PromptFilter("all"), keeps_edited_text
        self._test_names: dict[Any, Any] | None = {} if keeps_test_names else None
        self._admits: Callable[[Record], bool] = bool
        self.opened: dict[str, bool] = {}
        self._long_sources: set[str] = set()
        self._examiner = Examiner(self.test_commands)
        self._lookups = Lookups()
        self._late_remarks: dict[tuple[str, str | None], list[Statement]] = {}
        self.reads_only_sessions: Callable[[], bool] = lambda: False
        """Asked only in a long session. Whoever sets it calls `finish`."""

    @classmethod
    def unredacted(cls, test_commands: Sequence[str] = ()) -> Self:
        """For records that are judged on this machine and never stored. It looks for no secret."""
        return cls(Clipper(), test_commands, keeps_edited_text=True)

    @contextmanager
    def admitting(self, admits: Callable[[Record], bool]) -> Iterator[None]:
        """Meanwhile, any other record is only learnt from."""
        self._admits = admits
        try:
            yield
        finally:
            self._admits = bool

    def learn(self, text: str) -> None:
        """See a text that is not stored."""
        self.redactor.learn(text)
        self.traces.hear(text)

    def add(self, record: Record, raw: object = None) -> None:
        if not (self._admits(record) and self._prompts.admits(record)):
            for text in texts_of(record):
                self.learn(text)
            return
        match record:
            case Command():
                for shown in self._examiner.examine(record):
                    self.add(shown)
                if record.state != "refused":
                    self._keep_test_names(record)
                    keep_for_shortcuts(record, analyse(record.text, self.test_commands))
                    read_output(record, self)
                    record.output_digests = [] if self._is_late_and_alone(record) else list(output_digests.ask(record))
            case Statement(speaker="agent", ends_turn=False) if self._is_late_and_alone(record):
                self._late_remarks.setdefault((record.ref.source, record.session), []).append(record)
                if self._resolver:
                    self._resolver.see_record(record, raw)
                return
            case Statement(speaker="agent" | "envelope" | "pull-request"):
                record.claims = find_claims(record.text, is_aside=record.speaker == "agent" and not record.ends_turn)
        self.traces.see(record)
        if self._resolver:
            self._resolver.see_record(record, raw)
        self._store(record)

    def keep(self, record: Record) -> None:
        """Store a record whose facts are known already."""
        prepare(record, self)
        self.records.add(record)

    def add_source(self, source: Source, kind: str) -> None:
        self.records.add(source.describe(kind))
        if self._resolver:
            self._resolver.see_source(source)

    def finish(self) -> None:
        """Call it once all is read."""
        for command in self._lookups.last.values():
            self.keep(command)
        self._lookups.count_into(self.records.sessions)
        note_shortcuts(self.records)
        note_undoing(self.records)
        while self._late_remarks:
            for remark, is_kept in sifted(self._late_remarks.popitem()[1], self.records):
                if is_kept:
                    self._store(remark)
                else:
                    self._leave_out(remark, [remark.text])

    def _keep_test_names(self, command: Command) -> None:
        """A long session prints the same names again and again, so each is held once."""
        if (held := self._test_names) is None:
            return
        runs = [run for run in command.verifications if run.kind == "test" and not run.idle]
        for run in runs:
            # Nothing shows which of two runs of one runner printed a name, but for those in their summaries.
            is_alone = sum(other.family in (run.family, "") for other in runs) == 1
            printed = command.printed if is_alone else ""
            if named := named_cases(run, printed, is_partial=command.output_partial or command.state != "exited"):
                cases = tuple(held.setdefault(case, case) for case in named.cases)
                run.named = named._replace(cases=held.setdefault(cases, cases))

    def _store(self, record: Record) -> None:
        match record:
            case ToolCall(failed=False) if is_late(record) and not record.may_run_tests:  # No check reads it.
                self._leave_out(record, [record.target or ""])
                return
            case Edit() if not self._keeps_edited_text:
                record.replacements = []
            case Command() if self._can_do_without(record):
                if before := self._lookups.replace_last(record):
                    self._leave_out(before, texts_of(before))
                return
            # The gate still finds a dump among a test run's output, which must not be lost with it.
            case Command(verifications=[]) if analyse(record.text, self.test_commands).dumps_environment:
                record.output, harmless = self.redactor.deny_environment(record.output)
                record.env = harmless | record.env
        self.keep(record)

    def _can_do_without(self, command: Command) -> bool:
        if not self._is_late_and_alone(command) or command is self._examiner.last_log_reader:
            return False
        return is_lookup(command, analyse(command.text, self.test_commands))

    def _is_late_and_alone(self, step: Step) -> bool:
        """Another system's record may name any command or answer, and is then checked against it."""
        return is_late(step) and not self.records.model_extra and self.reads_only_sessions()

    def _leave_out(self, record: Record, texts: Iterable[str]) -> None:
        for text in filter(None, texts):
            self.redactor.learn(text)
        if (source := record.ref.source) not in self._long_sources:
            self._long_sources.add(source)
            text = (
                f"`{source}` is long. After its first {STEPS_IN_FULL:,} steps, remarks and calls that bear on nothing, "
                "such as most commands that only show or search files, are not stored."
            )
            self.records.add(Limit(ref=Ref(source=source), text=text))


@singledispatch
def prepare(record: Record, intake: Intake) -> None:
    """Make a record ready to be stored. An integration registers those of its kinds that hold long text."""
    cut(record, intake.redactor)
