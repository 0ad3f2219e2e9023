"""The edits that findings cite, which are those whose lines a bundle may keep."""

from reporter.checks.case import Case, check, hindsight
from reporter.checks.rule import Finding
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Edit


def cited_edits(records: Records, declarations: Declarations) -> list[Edit]:
    # Assertions are not resolved yet, and bring excerpts of their own.
    case = Case(records, declarations.model_copy(update={"assertions": []}))
    findings = (each for each in check.ask(case) if isinstance(each, Finding))
    cited = {ref for each in findings if not next(hindsight.ask(case, each), None) for ref in each.refs}
    return [each for each in records.edits if each.ref in cited] if cited else []
