"""The top of the report, and the changed files for which it has no room."""

from reporter.render.changed_files import changed_files, edits_elsewhere
from reporter.render.page import Page, section
from reporter.render.screen.view import FILES_SHOWN, FirstScreen

_LISTED = 1000


@section(0, "report/first_screen.md.j2")
def first_screen_section(page: Page) -> dict[str, object]:
    return {"screen": FirstScreen.of(page), "linked": True}


@section(41, "report/more_files.md.j2")
def more_files_section(page: Page) -> dict[str, object] | None:
    rest, elsewhere = changed_files(page.case)[FILES_SHOWN:], edits_elsewhere(page.case)
    if not (rest or elsewhere):
        return None
    return {"files": rest[:_LISTED], "count": len(rest), "elsewhere": elsewhere}
