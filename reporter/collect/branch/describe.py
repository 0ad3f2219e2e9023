"""The record of the change itself: its commits, its files, and what it took away from the tests."""

from collections.abc import Iterator
from datetime import UTC, datetime

from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import ABSENT, Versions, is_text
from reporter.facts.diff.change import Revision
from reporter.facts.diff.weakened import weakenings
from reporter.git.branch import LineCounts
from reporter.git.working_tree import readable_name
from reporter.model.change import GIT, BranchChange, Commit, Contribution, FileChange
from reporter.model.code import path_digest
from reporter.model.roles import needs_testing, role
from reporter.model.weakening import Weakening

_COMMITS_LISTED = 250
_LONGEST_SUBJECT = 300
_FAILURES_COMPARED = 10


def describe_change(versions: Versions, ties: Ties, contributions: list[Contribution]) -> BranchChange:
    branch_range = versions.files.branch_range
    commits = [
        Commit(id=each.id, subject=_subject(each.subject), at=datetime.fromtimestamp(each.authored, UTC))
        for each in branch_range.commits[-_COMMITS_LISTED:]
    ]
    found = {(each.path, each.title): each for each in (*_since_failures(versions, ties), *_since_base(versions))}
    return BranchChange(
        ref=GIT,
        branch=branch_range.branch and readable_name(branch_range.branch),
        against=branch_range.against,
        base=branch_range.base,
        commit=branch_range.tip,
        commits=commits,
        earlier_commits=len(branch_range.commits) - len(commits),
        files=list(_files(versions, ties)),
        weakenings=list(found.values()),
        contributions=contributions,
    )


def _subject(subject: str) -> str:
    # Cut between words: half a secret would no longer be recognised.
    text = readable_name(subject)
    return text if len(text) <= _LONGEST_SUBJECT else f"{text[:_LONGEST_SUBJECT].rpartition(' ')[0]} …"


def _files(versions: Versions, ties: Ties) -> Iterator[FileChange]:
    files = versions.files
    moved = {counts.moved_from: path for path, counts in files.lines.items() if counts.moved_from}
    for path, blob in sorted(files.changed.items()):
        counts = files.lines.get(path, LineCounts(None, None, None))
        yield FileChange(
            path=readable_name(path),
            path_digest=path_digest(path),
            blob=blob,
            added=counts.added,
            removed=counts.removed,
            moved_to=readable_name(moved[path]) if path in moved else None,
            by=list(dict.fromkeys(edit.session for edit, _ in ties.edits.get(path, ()) if edit.session)),
            documentation=not needs_testing(path),
            uncommitted=path in files.uncommitted,
            untracked=path in files.branch_range.untracked,
        )


def _since_base(versions: Versions) -> list[Weakening]:
    files = versions.files
    moved = {path: counts.moved_from for path, counts in files.lines.items() if counts.moved_from}
    paths = sorted(files.changed.keys() - moved.values())
    pairs = ((moved.get(path, path), path) for path in paths if role(path) != "documentation")
    revisions = (_revision(old, new, versions.of_blob(files.before(old)), versions.now(new)) for old, new in pairs)
    return weakenings(filter(None, revisions))


def _since_failures(versions: Versions, ties: Ties) -> Iterator[Weakening]:
    """A test that the branch itself added, saw fail and then blunted shows in no diff against the base."""
    failing = []
    for command, _, files in ties.seen:
        names = [name for each in command.verifications if each.summary for name in each.summary.failures]
        if names and any(role(each.path) == "test" or each.path.endswith(".rs") for each in files):
            failing.append((names, files))
    for names, files in failing[-_FAILURES_COMPARED:]:
        known = (
            _revision(each.path, each.path, each.content, versions.now(each.path)) for each in files if each.content
        )
        # A whole file that is gone again was a scratch file.
        revisions = [each for each in known if each and each.after is not None]
        yield from (each for each in weakenings(revisions) if any(map(each.is_test, names)))


def _revision(old: str, new: str, before: bytes, after: bytes) -> Revision | None:
    if not all(is_text(each) or each == ABSENT for each in (before, after)):
        return None
    was, stays = before != ABSENT, after != ABSENT
    paths = readable_name(old) if was else None, readable_name(new) if stays else None
    return Revision(*paths, before if was else None, after if stays else None)
