"""Watches the raw input go by, and keeps for each assertion the facts that decide it. It judges nothing."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import partial

from reporter.collect.assertions.excerpts import Excerpts
from reporter.collect.assertions.last_tests import LastTests
from reporter.collect.assertions.ordering import Lane, Mark, chain_of
from reporter.collect.assertions.patterns import PatternError
from reporter.collect.assertions.search import Search
from reporter.collect.assertions.source_search import SourceSearch
from reporter.model.assertions import DeclaredAssertion
from reporter.model.base import Record, Ref
from reporter.model.declarations import Declarations
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.probes import LoadPath, PluginConfig
from reporter.model.resolutions import Gap, Resolution, Selection, Sighting
from reporter.model.session import Run, Session
from reporter.model.team_rules import TeamRule
from reporter.redact.redactor import Redactor
from reporter.sources.source import Source
from reporter.storage.yaml_models import KeyPath, YamlFile

_SETTINGS_FILES = ("openclaw.json", "sessions.json")


class Resolver:
    def __init__(
        self, declared: Declarations, redactor: Redactor, file: YamlFile | None, rules: Sequence[TeamRule]
    ) -> None:
        """The manifest's `file` and the team's `rules` say where an assertion was written, for an error."""
        assertions = self._assertions = declared.assertions
        self._tolerance, self._file, self._rules = declared.clock_tolerance, file, rules
        self._excerpts, self._for_notes = Excerpts(redactor), Excerpts(redactor, for_notes=True)
        self._tests = {
            n: LastTests(assertion.tests, self._excerpts) for n, assertion in enumerate(assertions) if assertion.tests
        }
        self._searches = [self._searches_of(number, assertion) for number, assertion in enumerate(assertions)]
        every = [search for searches in self._searches for search in searches]
        self._of_records = [search for search in every if search.subject != "source"]
        self._of_sources = [search for search in every if search.subject == "source"]
        self._sessions: set[Lane] = set()
        self._private: dict[str, str] = {}
        """Transcripts and settings, of which a bundle keeps only chosen parts, with the settings that it keeps."""

    def see_record(self, record: Record, raw: object) -> None:
        source = record.ref.source
        if isinstance(record, Session):
            self._sessions.add((source, record.id))
        if isinstance(record, Session | Run):
            self._private.setdefault(source, "")
        elif isinstance(record, PluginConfig | LoadPath):
            self._private[source] = self._private.get(source, "") + json.dumps(record.model_dump(), default=str)
        for search in self._of_records:
            search.see(record, raw)
        for tests in self._tests.values():
            tests.see(record)

    def see_source(self, source: Source) -> None:
        stored = self._private.pop(source.name, "" if source.name.endswith(_SETTINGS_FILES) else None)
        for search in self._of_sources:
            SourceSearch(search, source, stored).run()

    def resolutions(self, records: Records) -> list[Resolution]:
        """Call this when all is read, and before the redactor's gate."""
        copies = self._sessions - {(session.ref.source, session.id) for session in records.sessions}
        return [self._resolution(number, records, copies) for number in range(len(self._assertions))]

    def _resolution(self, number: int, records: Records, copies: Collection[Lane]) -> Resolution:
        searches = self._searches[number]
        resolution = Resolution(selections=[_selection(search, records, copies) for search in searches])
        if (assertion := self._assertions[number]).order:
            steps = [search.tally.marks(copies) for search in searches]
            resolution.chain = chain_of(
                steps, self._tolerance, assertion.within, partial(_link, searches, resolution.selections)
            )
        if number in self._tests:
            resolution.test_run = run = self._tests[number].run(copies)
            if run:
                gap = resolution.selections[0].gap or _damage(records, lambda name: name == run.ref.source)
                resolution.selections = [Selection(gap=gap)]
        return resolution

    def _searches_of(self, number: int, assertion: DeclaredAssertion) -> list[Search]:
        if number in self._tests:
            return [self._tests[number].search]
        searches, excerpts = [], self._for_notes if assertion.role == "excerpt" else self._excerpts
        for index, selector in enumerate(assertion.selectors):
            try:
                searches.append(Search(selector, excerpts, assertion))
            except PatternError as error:
                key, problem = error.args
                within: KeyPath = ("order", index) if assertion.order else ("found" if assertion.found else "never",)
                raise ReporterError(f"{self._place(assertion, (*within, key))}: {problem}", "") from error
        return searches

    def _place(self, assertion: DeclaredAssertion, keys: KeyPath) -> str:
        if assertion.sha256 or not self._file:
            return next(rule.place for rule in self._rules if rule.digest == assertion.sha256)
        if assertion.is_quotation:
            return self._file.place((f"{assertion.role}s", assertion.id or "", keys[-1]))
        return self._file.place(("assertions", self._assertions.index(assertion), *keys))


def _selection(search: Search, records: Records, copies: Collection[Lane]) -> Selection:
    selection = search.tally.selection(copies)
    selection.gap = _lost(search, records, copies) or selection.gap
    if search.selector.task and selection.witnesses and not search.saw_task:
        selection.caveat = Gap(ref=Ref(source=selection.witnesses[0]), reason="no event at all is of that task")
    return selection


def _lost(search: Search, records: Records, copies: Collection[Lane]) -> Gap | None:
    """Damage in a witness, or a file so damaged that nobody can tell what it was."""
    witnesses, read = search.tally.witnesses(copies), {source.name for source in records.sources}
    if gap := _damage(records, lambda name: name in witnesses or (name not in read and search.looks_in(name))):
        return gap
    broken = (seal.ref for seal in records.seals if seal.kind == "sequence" and not seal.intact)
    return next((Gap(ref=ref, reason="rows of the log are missing") for ref in broken if ref.source in witnesses), None)


def _damage(records: Records, matters: Callable[[str], bool]) -> Gap | None:
    damaged = (damage.ref for damage in records.damage if matters(damage.ref.source))
    return next((Gap(ref=ref, reason="part of the source could not be read") for ref in damaged), None)


def _link(searches: list[Search], selections: list[Selection], mark: Mark) -> Sighting:
    if mark.record:
        return searches[0].sight(mark.record)
    quoted = (match for selection in selections for match in selection.matches if match.ref == mark.ref)
    return next(quoted, Sighting(ref=mark.ref))
