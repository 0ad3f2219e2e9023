"""Each finding, with the excerpts that disagree."""

from reporter.checks.rule import RULES, Finding
from reporter.model.base import Ref
from reporter.render.excerpts import excerpt
from reporter.render.page import Page, section

SHOWN_IN_FULL = 30
_LISTED = 200
_EXCERPTS_EACH = 4


def _in_full(page: Page, finding: Finding) -> dict[str, object]:
    excerpts: dict[Ref, list[str]] = {}
    for citation in finding.citations[:_EXCERPTS_EACH]:
        excerpts.setdefault(citation.ref, []).extend(filter(None, [excerpt(page.case, citation)]))
    return {
        "finding": finding,
        "rule": RULES[finding.rule],
        "excerpts": {ref: "\n".join(texts) for ref, texts in excerpts.items()},
    }


@section(10, "report/findings.md.j2")
def findings_section(page: Page) -> dict[str, object] | None:
    findings = page.verdict.findings
    if not findings:
        return None
    rest = findings[SHOWN_IN_FULL:]
    return {
        "in_full": [_in_full(page, each) for each in findings[:SHOWN_IN_FULL]],
        "rest": len(rest),
        "listed": rest[:_LISTED],
    }
