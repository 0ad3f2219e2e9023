"""The edits that findings cite, which are those whose lines a bundle may keep."""

from reporter.checks.case import Case
from reporter.checks.judge import assess_case
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Edit


def cited_edits(records: Records, declarations: Declarations) -> list[Edit]:
    # Assertions are not resolved yet, and bring excerpts of their own.
    verdict = assess_case(Case(records, declarations.model_copy(update={"assertions": []}))).verdict()
    cited = {ref for finding in verdict.findings for ref in finding.refs}
    return [edit for edit in records.edits if edit.ref in cited] if cited else []
