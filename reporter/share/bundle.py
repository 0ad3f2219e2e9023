"""Makes the bundle that is stored in git from the whole one, which is already redacted.

Invariant: both get the same verdict, on their own code and on any later code.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from reporter.checks.case import Case
from reporter.checks.settled import lost_with_the_records
from reporter.checks.workers.policy import models_used
from reporter.model.bundle import Bundle, stored_form
from reporter.model.change import GIT
from reporter.model.evidence import Evidence, Records
from reporter.model.policy import Policy
from reporter.model.resolutions import Resolution, Sighting
from reporter.model.snapshot import Revised
from reporter.share.commands import shared_command
from reporter.share.listed import SHARED, listed
from reporter.share.paths import PathNames
from reporter.share.statements import shared_statements

_NOT_JUDGED = {"incidents", "skipped", "code"}
_REMOVED_LINES = re.compile(r"^-.*(?:\n-.*)*", re.MULTILINE)


def shared_bundle(bundle: Bundle, in_git: Container[str] = (), policies: Sequence[Policy] = ()) -> Bundle:
    """`in_git` has the paths that the repository names anyway. What the author declared was written to be read."""
    whole, declared = bundle.evidence, bundle.declarations
    case = Case(whole.records, declared, whole.resolutions)
    policies = [*policies, *filter(None, [declared.policy])]
    records, unnamed = _reduced(case, in_git, policies)
    attempts = [
        attempt.model_copy(update={"records": _reduced(Case(attempt.records), in_git, policies)[0]})
        for attempt in whole.earlier_attempts
    ]
    parts = {"records": records, "earlier_attempts": attempts, "resolutions": list(_resolutions(case, records))}
    stored = listed(whole.model_copy(update=parts | {"share": "checks", "unnamed_files": unnamed}))
    if _is_judged_on_more(whole.records):
        left = Evidence.model_validate(stored)
        lost = lost_with_the_records(case, Case(left.records, declared, left.resolutions))
        stored["records"]["settled"] = list(map(stored_form, lost))
    return replace(Bundle.seal(stored_form(declared), stored), private=bundle.private, images=bundle.images)


def _is_judged_on_more(records: Records) -> bool:
    """Tell whether rules read kinds of record that are not shared, such as an integration's."""
    return any(found for kind, found in records if kind not in SHARED[Records] | _NOT_JUDGED)


def _reduced(case: Case, in_git: Container[str], policies: Sequence[Policy]) -> tuple[Records, int]:
    """Give the records with their free text cut down, and the number of edited files that they do not name."""
    records, names = case.records, PathNames(case, in_git)
    lists = {
        "commands": [shared_command(case, command, names, policies) for command in records.commands],
        "statements": list(shared_statements(case, is_settled=_is_judged_on_more(records))),
        "edits": list(names.edits()),
        "changes": list(map(names.change, records.changes)),
        "snapshots": list(map(names.snapshot, records.snapshots)),
        "revised": list(map(_without_private_lines, records.revised)),
        "facts": models_used(records) if _is_judged_on_more(records) else [],
        "tool_calls": [call for call in records.tool_calls if call.may_run_tests],
        # A reader puts whatever it quotes of its source in backticks.
        "limits": [limit for limit in records.limits if limit.ref == GIT or "`" not in limit.text],
    }
    return records.model_copy(update=lists), names.unnamed_files


def _without_private_lines(revised: Revised) -> Revised:
    if revised.was_committed or not (hunk := revised.hunk):
        return revised
    text = _REMOVED_LINES.sub("-[… not committed, and so not shared …]", hunk.text)
    return revised.model_copy(update={"hunk": hunk.model_copy(update={"text": text})})


def _resolutions(case: Case, shared: Records) -> Iterator[Resolution]:
    """A match keeps its place and its time, and goes by what is shared of its step. The notes' quotations stay."""
    labels = {edit.ref: edit.path for edit in shared.edits}
    labels |= {ref: command.text for command in shared.commands for ref in (command.ref, command.result_ref) if ref}
    for assertion, whole in zip(case.declarations.assertions, case.resolutions, strict=True):
        resolution = whole.model_copy(deep=True)
        for sighting in _sightings(resolution):
            sighting.label = labels.get(sighting.ref, "")
            if not assertion.is_quotation:
                sighting.excerpt, sighting.value = "", None
        yield resolution


def _sightings(resolution: Resolution) -> Iterator[Sighting]:
    for selection in resolution.selections:
        yield from (*selection.matches, *selection.instead)
    if chain := resolution.chain:
        yield from filter(None, (*chain.links, chain.breaker))
    yield from filter(None, [resolution.test_run])
