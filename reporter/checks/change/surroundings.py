"""The `repo` rules, which compare a bundle with what is around it. The caller reads that and passes it in."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from reporter.checks.rule import Citation, Finding, Observation, Rule, first_few, plural, quote
from reporter.model.base import Ref
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE
from reporter.model.change import GIT, BranchChange
from reporter.model.code import CodeState

REPO_STALE = Rule(
    "repo.stale",
    "error",
    "Code changed after the evidence",
    "With `--against`: a file is not as it was when the evidence was taken, and `require_evidence`, `--require-pass` "
    "or a committed bundle asks for evidence of it. Comments, layout and the evidence's own files do not count, nor "
    "does documentation unless `require_evidence` names it.",
    "Run the tests again on the present code, and push. A committed bundle must be replaced or superseded.",
    waivable=False,
)
REPO_MISSING = Rule(
    "repo.missing",
    "error",
    "Required evidence is absent",
    "With `--against`: the branch changes a path in `require_evidence`, or any code under `--require-pass`. No stored "
    "bundle records work on it, and it commits no new bundle that is tied to a commit.",
    "Run the tests through an agent or `reporter capture -- COMMAND`, then `reporter report --branch` and "
    "`reporter push`. After `reporter enable`, `git push` does the last two. Or give the check CI's results.",
    waivable=False,
)
REPO_WITHDRAWN = Rule(
    "repo.withdrawn",
    "warning",
    "Evidence for this branch was withdrawn",
    "With `--against`: a stored bundle of this code, or of an earlier state of the branch, was taken back with "
    "`reporter withdraw`. Its sessions no longer count, whatever they showed.",
    "Run the tests in a new session. Say why it was withdrawn in a commit's message, as "
    "`Reporter-Waive: repo.withdrawn REASON`.",
)
REPO_UNREAD = Rule(
    "repo.unread",
    "warning",
    "The fork's evidence could not be read",
    "With `--against`: the job could not fetch from the request's fork, or what the fork holds for this code is "
    "damaged. Whatever it shows, a failure too, is missing from the verdict.",
    "Run the job again. For a private fork, give it a token that can read the fork, or push the branch here. If the "
    "log names a damaged bundle, make a new one with `reporter report --branch && reporter push`.",
)
REPO_UNTIED = Rule(
    "repo.untied",
    "warning",
    "The evidence is tied to no commit",
    "With `--against`: the bundle does not say which code it is about, so a later change cannot be noticed.",
    "Record the checks with `reporter capture` inside the repository, or collect with `--commit`.",
)
REPO_UNTOUCHED = Rule(
    "repo.untouched",
    "warning",
    "The branch changes files that the evidence never touched",
    "With `--against`: a file in the branch's diff was not edited in any recorded session, and no captured command "
    "ran with it as it is now.",
    "Review those files by other means, or capture a test run of the whole branch.",
)
REPO_REPORT = Rule(
    "repo.report",
    "error",
    "The report is not what its bundle renders to",
    "The report.md beside a bundle was edited, or belongs to an earlier bundle. Line endings do not count. A report "
    "from another version of reporter cannot be compared, which is a warning with `--against`.",
    "Write it again with `reporter render FOLDER > FOLDER/report.md`. Prose belongs in the manifest's `notes`.",
    waivable=False,
)
REPO_LEAK = Rule(
    "repo.leak",
    "error",
    "A stored bundle holds something private",
    "With `--leaks`: today's redaction would mask something that the bundle still shows.",
    "Revoke it if it is a secret: git keeps history. Then mask it with `reporter amend`.",
)

_LEAKS_CITED = _FILES_NAMED = 5


def missing(paths: list[str], wanted: str, lack: str) -> Finding:
    message = f"The branch changes {listed(paths)}, for which {wanted} is required, and {lack}."
    return REPO_MISSING.broken(message, *cited(paths))


def outdated(code: BranchChange | CodeState, paths: list[str]) -> Observation:
    """The paths are not as they were in the code for which some evidence was taken."""
    taken = "taken" if isinstance(code, CodeState) and code.when == "run" else "collected"
    message = f"{listed(paths)} changed after the evidence was {taken} at commit {quote(code.commit[:12])}."
    return REPO_STALE.expect(not paths, message, *cited(paths), code.ref if code.ref != GIT else None)


def withdrawn(bundles: int) -> Finding:
    return REPO_WITHDRAWN.broken(f"Evidence for this branch was withdrawn: {plural(bundles, 'bundle')}.")


def listed(paths: list[str]) -> str:
    return first_few(paths, _FILES_NAMED, "file")


def cited(paths: list[str]) -> list[Ref]:
    return [Ref(source=path) for path in paths[:_FILES_NAMED]]


def compare_report(stored: str, rendered: str) -> Observation:
    """Both texts have LF line endings."""
    # An editor or a hook may trim the ends of lines and of the file, which changes nothing that a reader sees.
    pairs = () if stored == rendered else zip_longest(stored.split("\n"), rendered.split("\n"), fillvalue="")
    for number, (found, due) in enumerate(pairs, 1):
        if found.rstrip() != due.rstrip():
            message = f"Line {number} of {REPORT_FILE} is not what the bundle renders to."
            return REPO_REPORT.broken(message, Ref(source=REPORT_FILE, line=min(number, stored.count("\n") + 1)))
    return REPO_REPORT.passed()


def incomparable_report(tool_version: str) -> Observation:
    message = f"{REPORT_FILE} cannot be compared with its bundle, which reporter {quote(tool_version)} wrote."
    return REPO_REPORT.broken(message, Ref(source=REPORT_FILE), severity="warning")


def leak_observations(leaks: Iterable[tuple[str, str]]) -> Iterator[Observation]:
    """Give one finding for each kind of leak. A leak is a JSON Pointer and a kind, and its text is never quoted."""
    places: dict[str, list[str]] = {}
    for pointer, kind in leaks:
        places.setdefault(kind, []).append(pointer)
    yield REPO_LEAK.passed()
    for kind, pointers in places.items():
        cited = (Citation(Ref(source=BUNDLE_FILE, pointer=pointer), "") for pointer in pointers[:_LEAKS_CITED])
        message = f"Today's rules would mask something ({kind}) at {first_few(pointers, 1)}."
        # Redaction last got sharper in ruleset 2. A secret is an error whichever release let it through.
        yield REPO_LEAK.broken(message, *cited, since=1 if kind == "secret" else 2)
