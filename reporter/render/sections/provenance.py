"""The end of the report: which rules ran, and which bytes were read."""

from reporter.render.page import Page, section

_LISTED = 200


@section(99, "report/provenance.md.j2")
def provenance_section(page: Page) -> dict[str, object]:
    evidence, verdict = page.bundle.evidence, page.verdict
    attempts = [evidence.records, *(attempt.records for attempt in evidence.earlier_attempts)]
    sources = [source for records in attempts for source in records.sources]
    skipped = evidence.records.skipped
    return {
        "passed": verdict.rules_passed,
        "fired": sorted({finding.rule for finding in verdict.findings}),
        "sources": sources[:_LISTED],
        "sources_left_out": max(0, len(sources) - _LISTED),
        "skipped": skipped[:_LISTED],
        "skipped_count": len(skipped),
        "masked": sorted(evidence.masked.items()),
        "content": page.bundle.content,
    }
