"""The branch that is checked out, read from git as the target of a check. No bundle is asked what it changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from reporter.collect.branch.describe import describe_change
from reporter.collect.branch.packages import packages_around
from reporter.collect.branch.revised import revised
from reporter.collect.branch.versions import Versions
from reporter.collect.branch.words import read_description, words_of
from reporter.facts.diff.hunks import first_hunks
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.graph import diffs
from reporter.git.program import Repository
from reporter.git.working_tree import readable_name
from reporter.model.bundle import stored_form
from reporter.model.change import GIT, BranchChange
from reporter.model.code import CodeState, path_digest
from reporter.model.packages import Package
from reporter.model.redaction import RedactOptions
from reporter.model.roles import needs_testing
from reporter.model.session import Statement
from reporter.model.snapshot import Alike, BaseChange, Revised, Snapshot, Target
from reporter.model.weakening import Weakening
from reporter.redact.redactor import Redactor

_FILES_SHOWN = 3


def branch_target(
    base: Base,
    recorded: Sequence[BranchChange | CodeState],
    description: Path | None = None,
    *,
    finds_comments: bool = False,
) -> Target:
    """`recorded` is the code for which each piece of evidence was taken.

    With `finds_comments`, each changed file is parsed to see whether only its comments differ from the base.
    """
    text = read_description(description) if description else None
    repository, snapshots = base.repository, list(map(Snapshot.of, recorded))
    branch_range = BranchRange.find(repository, against=base.tip)
    with branch_range.files() as files:
        versions = Versions(files)
        change = describe_change(versions)
        change.against, change.is_pushed = base.ref.removeprefix("refs/remotes/"), branch_range.is_pushed
        bases = [
            commit for commit in {seen.base for seen in snapshots} - {change.base} if repository.has_commit(commit)
        ]
        moved = base_changes(repository, [(commit, change.base) for commit in bases])
        base_files = {path_digest(path): blob for path, blob in branch_range.base_tree.items()}
        packages = packages_around(versions, files.changed)
        said = list(words_of(versions.files, text))
        target = Target(change, packages, (), base_files, dict(zip(bases, moved, strict=True)), said)
        for earlier in (code for code in recorded[:1] if isinstance(code, BranchChange)):
            change.branch = change.branch or earlier.branch
            change.weakenings += _still_weakened(earlier, change, target, versions)
        compared = [*snapshots, Snapshot(change.base, {})] if finds_comments else snapshots
        alike = [alike for seen in compared for alike in _alike(seen, target, versions)]
        target = replace(target, alike=alike)
        return replace(target, revised=[found for seen in snapshots for found in _revised(seen, target, versions)])


def base_changes(repository: Repository, pairs: Sequence[tuple[str, str]]) -> list[dict[str, BaseChange]]:
    return [
        {path_digest(path): BaseChange(readable_name(path), *blobs) for path, blobs in diff.items()}
        for diff in diffs(repository, pairs)
    ]


def _alike(seen: Snapshot, target: Target, versions: Versions) -> Iterator[Alike]:
    """One real change that a merge brought settles it, so the rest of those are not parsed."""
    is_behind = False
    for difference in target.compare(seen):
        path = difference.path
        if needs_testing(path) and difference.digest and not (is_behind and difference.kind == "base"):
            blobs = difference.seen.blob if difference.seen else versions.files.before(path), versions.files.now(path)
            if versions.are_alike(path, *blobs):
                yield Alike(ref=GIT, blobs=list(filter(None, blobs)))
            else:
                is_behind |= difference.kind == "base"


def _revised(seen: Snapshot, target: Target, versions: Versions) -> Iterator[Revised]:
    """Show what was committed after the evidence was taken."""
    changed = (file for file in target.compare(seen) if file.kind == "code" and needs_testing(file.path))
    for file in islice(changed, _FILES_SHOWN):
        blob = file.seen.blob if file.seen else versions.files.before(file.path)
        for found in revised(versions, file.path, blob, versions.of_blob(blob), was_committed=True):
            yield found.model_copy(update={"hunk": first_hunks(*found.contents)})


def _still_weakened(earlier: BranchChange, now: BranchChange, target: Target, versions: Versions) -> list[Weakening]:
    """A test that the branch added and then blunted shows in no diff, so only its bundle knows of it."""
    known = {(found.kind, found.title, found.what) for found in now.weakenings}
    moved = target.other_bases.get(earlier.base, {})
    recorded = {file.path: file for file in earlier.files}

    def holds(weakening: Weakening) -> bool:
        if not (file := recorded.get(weakening.path)):
            return earlier.commit == now.commit
        if file.path_digest in moved or (shipped := target.snapshot.files.get(file.path_digest)) is None:
            return False
        text = versions.now(shipped.path or "").decode(errors="replace")
        is_back = weakening.after.text not in text if weakening.after else weakening.test and weakening.test in text
        return shipped.blob == file.blob or not is_back

    return [
        found for found in earlier.weakenings if (found.kind, found.title, found.what) not in known and holds(found)
    ]


def redacted(target: Target, options: RedactOptions, on_compile: Callable[[], None] | None) -> Target:
    """Mask what git shows before a comment quotes it, as a bundle's author would have."""
    moved = [change.path for changes in target.other_bases.values() for change in changes.values()]
    parts: dict[str, list[Any]] = {
        "changes": [stored_form(target.code)],
        "packages": list(map(stored_form, target.packages)),
        "paths": moved,
        "revised": list(map(stored_form, target.revised)),
        "statements": list(map(stored_form, target.statements or ())),
    }
    parts = Redactor(options, on_compile).redact(parts)
    names = dict(zip(moved, parts["paths"], strict=True))
    return replace(
        target,
        code=BranchChange.model_validate(parts["changes"][0]),
        packages=list(map(Package.model_validate, parts["packages"])),
        statements=list(map(Statement.model_validate, parts["statements"])),
        revised=list(map(Revised.model_validate, parts["revised"])),
        other_bases={
            commit: {digest: change._replace(path=names[change.path]) for digest, change in changes.items()}
            for commit, changes in target.other_bases.items()
        },
    )
