"""The record of the change itself: its commits, its files, and what it did to the tests."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache

from reporter.collect.branch.inferred import PlacedEdit
from reporter.collect.branch.observed import SeenFile
from reporter.collect.branch.reverts import not_reverted
from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import ABSENT, Versions, is_text, plain
from reporter.facts.diff.change import Revision, too_large
from reporter.facts.diff.changed_tests import Quote, all_tests_read, changed_tests
from reporter.facts.diff.hunks import CONTEXT, hunk_around
from reporter.facts.diff.survey import Survey
from reporter.facts.diff.weakened import weakenings, weakenings_in
from reporter.git.branch import BranchFiles, BranchRange, LineCounts
from reporter.git.graph import diffs
from reporter.git.hunks import hunks_between
from reporter.git.working_tree import readable_name
from reporter.model.change import GIT, BranchChange, Commit, Contribution, FileChange
from reporter.model.code import path_digest
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import is_source, needs_testing, role
from reporter.model.session import Command
from reporter.model.weakening import Excerpt, Weakening

_COMMITS_LISTED = 250
_LONGEST_SUBJECT = 300
_HUNKS_OF_A_FILE = 30


def describe_change(
    versions: Versions, ties: Ties | None = None, contributions: Sequence[Contribution] = ()
) -> BranchChange:
    """Describe the change. Without ties, it holds what git alone shows."""
    branch_range = versions.files.branch_range
    own = branch_range.commits if branch_range.head == branch_range.tip else branch_range.commits[:-1]
    commits = [
        Commit(id=commit.id, subject=_subject(commit.subject), at=datetime.fromtimestamp(commit.authored, UTC))
        for commit in own[-_COMMITS_LISTED:]
    ]
    revisions = _since_base(versions.files)
    survey = Survey(filter(None, revisions.values()))
    unread = [path for path, revision in revisions.items() if not revision]
    in_the_diff = not_reverted(versions, weakenings_in(survey))
    quote = _quoting(versions.files, survey, in_the_diff)
    there = set(survey.renamed.values())
    for found in in_the_diff:
        found.hunk = quote(found.path, found.before, found.after)
        if found.hunk and found.before and found.path not in there:
            found.hunk.line = found.before.line  # Only the base has a file of this name.
    weakened = [*(_since_failures(versions, ties) if ties else ()), *in_the_diff]
    touched = {path for commit in branch_range.commits for path in commit.paths}
    only_in_last = own[-1].paths.difference(*(commit.paths for commit in own[:-1])) if own else frozenset()
    return BranchChange(
        ref=GIT,
        branch=branch_range.branch and readable_name(branch_range.branch),
        against=branch_range.against,
        base=branch_range.base,
        commit=branch_range.tip,
        on_newer_base=_brings_other_code(branch_range),
        commits=commits,
        earlier_commits=len(own) - len(commits),
        files=list(_files(versions, ties.edits if ties else {}, only_in_last)),
        undone=sorted(map(readable_name, touched - versions.files.changed.keys())),
        tests=changed_tests(survey, quote),
        all_tests_read=all_tests_read(survey) and not any(map(is_source, unread)),
        weakenings=list({(found.path, found.title, found.test or found.what): found for found in weakened}.values()),
        contributions=list(contributions),
    )


def _quoting(files: BranchFiles, survey: Survey, weakened: Sequence[Weakening]) -> Quote:
    """Git is asked once, and only if something is quoted. No page has room for more than a few of a file."""
    wanted = {*survey.new, *(survey.renamed.get(found.path) or found.path for found in weakened)}
    names = {name: path for path in files.changed if (name := readable_name(path)) in wanted}
    hunks, quoted = cache(lambda: files.hunks(list(names.values()), CONTEXT)), Counter[str]()

    def quote(path: str, before: Excerpt | None, after: Excerpt | None) -> Excerpt | None:
        name = survey.renamed.get(path) or path
        quoted[name] += 1
        is_wanted = name in names and quoted[name] <= _HUNKS_OF_A_FILE
        return hunk_around(hunks()[names[name]], before, after) if is_wanted else None

    return quote


def _brings_other_code(branch_range: BranchRange) -> bool:
    """Tell whether a trial merge holds other code than the author's last commit."""
    pairs = [(branch_range.head, branch_range.tip)] if branch_range.head != branch_range.tip else []
    return any(needs_testing(path) for diff in diffs(branch_range.repository, pairs) for path in diff)


def _subject(subject: str) -> str:
    # Cut between words: half a secret would no longer be recognised.
    text = readable_name(subject)
    return text if len(text) <= _LONGEST_SUBJECT else f"{text[:_LONGEST_SUBJECT].rpartition(' ')[0]} …"


def _files(
    versions: Versions, edits: Mapping[str, list[PlacedEdit]], only_in_last: Container[str]
) -> Iterator[FileChange]:
    files = versions.files
    moved = {counts.moved_from: path for path, counts in files.lines.items() if counts.moved_from}
    for path, blob in sorted(files.changed.items()):
        counts = files.lines.get(path, LineCounts(None, None, None))
        yield FileChange(
            path=readable_name(path),
            path_digest=path_digest(path),
            blob=blob,
            before=files.before(path),
            added=counts.added,
            removed=counts.removed,
            moved_to=readable_name(moved[path]) if path in moved else None,
            by=list(dict.fromkeys(edit.session for edit, _ in edits.get(path, ()) if edit.session)),
            only_tests=versions.has_only_other_tests(path, blob),
            only_in_last_commit=path in only_in_last,
            uncommitted=path in files.uncommitted,
            untracked=path in files.branch_range.untracked,
        )


def _since_base(files: BranchFiles) -> dict[str, Revision | None]:
    """Give both sides of each changed file, or None for one that is binary or huge, and no test."""
    moved = {path: counts.moved_from for path, counts in files.lines.items() if counts.moved_from}
    paths = (path for path in sorted(files.changed.keys() - moved.values()) if role(path) != "documentation")

    def content(blob: str | None) -> bytes:
        data = files.contents.require(blob, MAX_SOURCE_BYTES) if blob else ABSENT
        return too_large(blob or "") if data is None else plain(data)

    pairs = ((moved.get(path, path), path) for path in paths)
    return {new: _revision(old, new, content(files.before(old)), content(files.changed[new])) for old, new in pairs}


def _since_failures(versions: Versions, ties: Ties) -> Iterator[Weakening]:
    """A test that the branch itself added, saw fail and then blunted shows in no diff against the base."""
    failing: dict[frozenset[SeenFile], set[str]] = defaultdict(set)
    for tie in ties.all:
        runs = tie.step.verifications if isinstance(tie.step, Command) else ()
        if names := {name for run in runs if run.summary for name in run.summary.failures}:
            tests = (file for file in tie.differing if role(file.path) == "test" or file.path.endswith(".rs"))
            failing[frozenset(tests)] |= names
    for tests_seen, names in failing.items():
        known = (
            _revision(file.path, file.path, file.content, versions.now(file.path))
            for file in sorted(tests_seen, key=lambda file: file.path)
            if file.content
        )
        # A whole file that is gone again was a scratch file.
        revisions = [revision for revision in known if revision and revision.after is not None]
        by_path = {revision.path_after: revision for revision in revisions}
        for found in (found for found in weakenings(revisions) if any(map(found.is_test, names))):
            sides = by_path[found.path].before or b"", by_path[found.path].after or b""
            hunks = hunks_between(*sides, CONTEXT)
            yield found.model_copy(update={"hunk": hunk_around(hunks, found.before, found.after)})


def _revision(old: str, new: str, before: bytes, after: bytes) -> Revision | None:
    if role(old) != "test" and not all(is_text(content) or content == ABSENT for content in (before, after)):
        return None
    was, stays = before != ABSENT, after != ABSENT
    paths = readable_name(old) if was else None, readable_name(new) if stays else None
    return Revision(*paths, before if was else None, after if stays else None)
