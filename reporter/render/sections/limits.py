"""What this evidence cannot show."""

from collections.abc import Iterator

from reporter.checks.rule import plural
from reporter.checks.tracker.gates import gates
from reporter.checks.tracker.work import log_sources
from reporter.render.page import Page, Section

_LISTED = 30


def _of_the_run(page: Page) -> Iterator[str]:
    records = page.records
    if records.sessions:
        yield "The system prompt, the model's thinking, and what its tools read and wrote are not stored."
    elif records.submissions:
        yield "There is no session, so the commands and files of a submission are the submitter's own word."
    if partial := sum(each.output_partial for each in records.commands):
        yield f"The runtime kept only part of the output of {plural(partial, 'command')}."
    if open_ended := sum(each.state in {"running", "unanswered", "unknown"} for each in records.commands):
        yield f"How {plural(open_ended, 'command')} ended is not recorded."
    if records.commands and not records.code:
        yield "No commit is recorded, so nothing ties this evidence to a version of the code."


def _of_the_gates(page: Page) -> Iterator[str]:
    found = gates(page.case)
    if found and not log_sources(page.case):
        yield "Without Anvil's event log the gate cannot be recomputed, so its reported verdict is taken."
    if any(each.task and each.task.has_contract for each in found):
        yield "A second gate on named claims and artifacts reads the project's files, and is not recomputed."


def _view(page: Page) -> dict[str, object]:
    stated = [each.text for each in page.records.limits[:_LISTED]]
    general = "The checks show that the sources agree. Sources that were all forged to agree would pass them."
    return {"limits": [*_of_the_run(page), *_of_the_gates(page), *stated, general]}


SECTION = Section(95, "report/limits.md.j2", _view)
