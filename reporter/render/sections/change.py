"""A branch's commits, the work that was taken for it, and what went wrong on the way."""

from collections.abc import Iterator

from reporter.checks.rule import plural
from reporter.render.page import Page, blind_spots, section
from reporter.render.taken import what_was_taken

_COMMITS, _HISTORY = 20, 20


@section(40, "report/change.md.j2")
def change_section(page: Page) -> dict[str, object] | None:
    if not (change := page.records.change):
        return None
    return {
        "taken": list(what_was_taken(change))[-1],
        "commits": change.commits[-_COMMITS:],
        "more_commits": change.earlier_commits + len(change.commits[:-_COMMITS]),
        "history": page.verdict.history[-_HISTORY:],
    }


@blind_spots
def of_the_code(page: Page) -> Iterator[str]:
    if inferred := sum(not snapshot.observed for snapshot in page.records.snapshots):
        yield (
            f"No hook noted the code that {plural(inferred, 'command')} saw. It is inferred from the order of edits "
            "and runs, from commits and from the files' times."
        )
    if page.bundle.evidence.prompts != "all" and page.records.sessions:
        kept = "Only each session's first prompt is" if page.bundle.evidence.prompts == "first" else "No prompt is"
        yield f"{kept} stored."
