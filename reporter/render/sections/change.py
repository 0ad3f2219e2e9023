"""The change that a branch ships, the work that was taken for it, and what went wrong on the way."""

from collections.abc import Iterator

from reporter.checks.branch.files import tested_files
from reporter.checks.rule import plural, quote
from reporter.model.change import BranchChange, Contribution, FileChange
from reporter.render.escape import Markdown, code
from reporter.render.page import Page, blind_spots, section

_FILES, _COMMITS, _CONTRIBUTIONS, _HISTORY = 100, 20, 20, 20
_WORST_FIRST = ("no", "perhaps", "but for comments", "yes", "not needed")


def what_was_taken(change: BranchChange) -> Iterator[str]:
    """A sentence on the change, and one on the sessions and captures."""
    name = quote(change.branch) if change.branch else f"Commit {quote(change.commit[:12])}"
    commits = plural(len(change.commits) + change.earlier_commits, "commit")
    uncommitted = sum(each.uncommitted for each in change.files)
    rest = f", {uncommitted:,} with changes that are not committed" if uncommitted else ""
    yield f"{name} against {quote(change.against)}: {commits}, {plural(len(change.files), 'file')}{rest}."
    sessions = [each for each in change.contributions if each.name != "capture"]
    taken = [*map(_taken, sessions[:_CONTRIBUTIONS])]
    taken += [plural(len(sessions) - len(taken), "more session")] if sessions[_CONTRIBUTIONS:] else []
    taken += [plural(captures, "capture")] if (captures := len(change.contributions) - len(sessions)) else []
    yield (
        f"Took {', '.join(taken)}."
        if taken
        else "No session or capture worked on it. `reporter capture -- COMMAND` records a test run."
    )


def _taken(session: Contribution) -> str:
    return f"{session.name} (only its steps for this branch)" if session.partial else session.name


def _lines(file: FileChange) -> Markdown:
    if file.moved_to:
        return Markdown(f"moved to {code(file.moved_to)}")
    counts = " ".join(
        f"{sign}{count:,}" for sign, count in (("+", file.added), ("\N{MINUS SIGN}", file.removed)) if count
    )
    return Markdown(counts or ("binary or huge" if file.added is None else "none"))


@section(15, "report/change.md.j2")
def change_section(page: Page) -> dict[str, object] | None:
    if not (change := page.records.change):
        return None
    tested, runtimes = tested_files(page.case), {each.id: each.runtime for each in page.records.sessions}
    files = sorted(change.files, key=lambda each: _WORST_FIRST.index(tested[each.path]))[:_FILES]
    authors = (" and ".join(dict.fromkeys(runtimes.get(name, "an agent") for name in each.by)) for each in files)
    return {
        "taken": " ".join(what_was_taken(change)),
        "files": [(each, _lines(each), by, tested[each.path]) for each, by in zip(files, authors, strict=True)],
        "more_files": len(change.files) - len(files),
        "commits": change.commits[-_COMMITS:],
        "more_commits": change.earlier_commits + len(change.commits[:-_COMMITS]),
        "history": page.verdict.history[-_HISTORY:],
    }


@blind_spots
def of_the_code(page: Page) -> Iterator[str]:
    if inferred := sum(not each.observed for each in page.records.code_seen):
        yield (
            f"No hook noted the code that {plural(inferred, 'command')} saw. It is inferred from the order of edits "
            "and runs, from commits and from the files' times."
        )
    if page.bundle.evidence.prompts != "all" and page.records.sessions:
        kept = "Only each session's first prompt is" if page.bundle.evidence.prompts == "first" else "No prompt is"
        yield f"{kept} stored."
