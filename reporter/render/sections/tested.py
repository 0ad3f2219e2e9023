"""The change's tests and the lines that never ran, as far as the first screen has no room for them."""

from reporter.checks.tested.lines import changed_lines
from reporter.checks.tested.proof import changed_tests
from reporter.model.base import Ref
from reporter.render.page import Page, section
from reporter.render.screen.changed_tests import changed_expectations, result_heading, test_lines
from reporter.render.screen.view import TESTS_SHOWN

_TESTS, _HUNKS = 500, 50


@section(42, "report/changed_tests.md.j2")
def changed_tests_section(page: Page) -> dict[str, object] | None:
    count = len(changed_tests(page.case))
    tests = test_lines(page.case, _TESTS) if count > TESTS_SHOWN else []
    hunks = {hunk.ref: hunk for hunk in changed_expectations(page.case) if not page.shows(hunk.ref)}
    if not (tests or hunks):
        return None
    return {
        "count": count,
        "tests": tests[:_TESTS],
        "more": count > _TESTS,
        "heading": result_heading(page.case),
        "hunks": list(hunks.values())[:_HUNKS],
    }


@section(43, "report/missed_lines.md.j2")
def missed_lines_section(page: Page) -> dict[str, object] | None:
    lines = changed_lines(page.case)
    if not (lines and lines.missed):
        return None
    excerpts = [
        (Ref(source=file.path, line=excerpt.line), "+" + excerpt.text.replace("\n", "\n+"))
        for file in lines.files
        for excerpt in file.excerpts
    ]
    shown = sum(text.count("\n") + 1 for _, text in excerpts)
    return {"count": lines.missed, "excerpts": excerpts, "more": shown < lines.missed}
