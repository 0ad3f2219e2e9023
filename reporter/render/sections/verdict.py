"""The top of the report: its title, the three answers, and why."""

from reporter.checks.rule import plural
from reporter.render import wording
from reporter.render.escape import code
from reporter.render.page import Page, section


@section(0, "report/verdict.md.j2")
def verdict_section(page: Page) -> dict[str, object]:
    bundle, verdict = page.bundle, page.verdict
    declared, counts = bundle.declarations, verdict.counts
    task = wording.task(bundle)
    failed = f", {counts.commands_failed:,} failed" if counts.commands_failed else ""
    glance = {
        "Task": task and code(task),
        "Release": declared.release and code(declared.release),
        "Date": wording.date(bundle),
        "Tests": counts.tests and wording.totals(counts.tests),
        "Commands": counts.commands and f"{counts.commands:,}{failed}",
        "Sources": f"{len(page.records.sources):,}",
        "Supersedes": declared.supersedes and code(declared.supersedes),
    }
    waivers = [plural(len(declared.waivers), "waiver")] if declared.waivers else []
    return {
        "title": wording.title(bundle),
        "verdict": verdict,
        "tally": [each for each in wording.tally(verdict) if "waived" not in each] + waivers,
        "why": wording.why(verdict),
        "glance": {label: value for label, value in glance.items() if value},
    }
