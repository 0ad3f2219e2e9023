"""The edits of each changed file, to which its row and the timeline lead."""

from reporter.render.changed_files import changed_files, edits_of_files
from reporter.render.page import Page, section

_FILES, _EDITS = 200, 400


@section(52, "report/edits.md.j2")
def edits_section(page: Page) -> dict[str, object] | None:
    edits = edits_of_files(page.case)
    files = [file for file in changed_files(page.case) if file.edits]
    if not files:
        return None
    per_file = _EDITS // len(files[:_FILES])
    return {
        "count": sum(file.edits for file in files),
        "files": [(file, edits[file.path][-per_file:]) for file in files[:_FILES]],
        "more": len(files[_FILES:]),
        "is_one_source": len({edit.ref.source for edit in page.records.edits}) == 1,
    }
