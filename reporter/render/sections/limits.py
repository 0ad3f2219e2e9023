"""What this evidence cannot show."""

from collections.abc import Iterator

from reporter.checks.rule import plural
from reporter.render import wording
from reporter.render.page import Page, blind_spots, section

_LISTED = 30


def _of_the_run(page: Page) -> Iterator[str]:
    records = page.records
    if unknown := wording.unknown_content(page.verdict):
        yield unknown
    if page.bundle.evidence.share == "checks":
        yield (
            "Only what the verdict rests on was shared: each test, lint and build with its result, the names of other "
            "programs, and the sentences that claim or admit something."
        )
        if unnamed := page.bundle.evidence.unnamed_files:
            yield f"{plural(unnamed, 'edited file is', 'edited files are')} no part of the change, and not named."
    elif records.sessions:
        yield "The system prompt, the model's thinking, and what its tools read are not stored."
        yield "Of an edit, only line counts are stored, and a few of its lines if a finding cites it."
    if partial := sum(command.output_partial for command in records.commands):
        yield f"The runtime kept only part of the output of {plural(partial, 'command')}."
    if open_ended := sum(command.state in {"running", "unanswered", "unknown"} for command in records.commands):
        yield f"How {plural(open_ended, 'command')} ended is not recorded."
    if records.commands and not records.code and not records.change:
        yield "No commit is recorded, so nothing ties this evidence to a version of the code."


@section(95, "report/limits.md.j2")
def limits_section(page: Page) -> dict[str, object]:
    stated = [limit.text for limit in page.records.limits[:_LISTED]]
    general = "The checks show that the sources agree. Sources that were all forged to agree would pass them."
    return {"limits": [*_of_the_run(page), *blind_spots.ask(page), *stated, general]}
