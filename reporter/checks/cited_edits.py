"""The changes whose lines a bundle may keep: the edits that findings cite, and what the last passing runs missed."""

from reporter.checks.case import Case
from reporter.checks.judge import assess_case
from reporter.checks.runs.revisions import revised_since
from reporter.checks.runs.standing import standing
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Edit
from reporter.model.snapshot import Revised


def cited_edits(records: Records, declarations: Declarations) -> list[Edit | Revised]:
    # Assertions are not resolved yet, and bring excerpts of their own.
    case = Case(records, declarations.model_copy(update={"assertions": []}))
    cited = {ref for finding in assess_case(case).verdict().findings for ref in finding.refs}
    revised = missed_by_the_runs(records, declarations)
    shown = {found.path_digest for found in revised}
    return [*revised, *(edit for edit in records.edits if edit.ref in cited and edit.path_digest not in shown)]


def missed_by_the_runs(records: Records, declarations: Declarations) -> list[Revised]:
    """These alone may be shared: their new lines are in git anyway."""
    case = Case(records, declarations)
    stale = standing(case).stale if records.revised else []
    return list({id(found): found for old in stale for _, found in revised_since(case, old.run)}.values())
