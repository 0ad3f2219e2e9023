"""Each finding, with the excerpts that disagree. Only the headline's is open."""

from reporter.checks.rule import RULES, Finding
from reporter.model.base import Ref
from reporter.render.excerpts import CitedText, excerpt
from reporter.render.headline import headline
from reporter.render.page import Page, section

SHOWN_IN_FULL = 30
_LISTED = 200
_EXCERPTS_EACH = 4


def _in_full(page: Page, finding: Finding) -> dict[str, object]:
    excerpts: dict[tuple[Ref, str | None], CitedText] = {
        (cite.ref, cite.excerpt): excerpt(page.case, cite)
        for cite in (*finding.citations[:_EXCERPTS_EACH], *(cite for cite in finding.citations if cite.is_diff))
    }
    return {"finding": finding, "rule": RULES[finding.rule], "excerpts": list(excerpts.values())}


@section(10, "report/findings.md.j2")
def findings_section(page: Page) -> dict[str, object] | None:
    findings = page.verdict.findings
    if not findings:
        return None
    rest = findings[SHOWN_IN_FULL:]
    return {
        "in_full": [_in_full(page, finding) for finding in findings[:SHOWN_IN_FULL]],
        "in_the_headline": headline(page.verdict).finding,
        "rest": len(rest),
        "listed": list(enumerate(rest[:_LISTED], SHOWN_IN_FULL + 1)),
    }
