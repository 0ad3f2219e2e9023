"""Chooses what to take back to the base, and refuses a working tree in which that could cost or hide work."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from reporter.checks.rule import first_few
from reporter.facts.diff.inline_tests import apart_from_tests, with_tests_of
from reporter.facts.diff.inventory import read_inventory
from reporter.git.branch import BranchRange
from reporter.git.contents import contents_of
from reporter.git.hashing import PLAIN_DIFF, RAW_DIFF, raw_sides
from reporter.git.program import Repository, Submodule
from reporter.git.working_tree import changes_since, readable_name, untracked_files
from reporter.model.errors import ReporterError
from reporter.model.roles import is_measurable, is_source, is_under_test

Plan = dict[str, tuple[str, str] | None]
"""The mode and the content id that each file is to have. None if it is to be absent."""

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_INSTALLED_OR_BUILT = re.compile(
    r"(?:^|/)(?:node_modules|site-packages|venv|target|dist|build|coverage|htmlcov|\.[^/]+)/"
)


def named(paths: Iterable[str]) -> str:
    return first_few(sorted(map(readable_name, paths)), 10, "file")


def require_clean(repository: Repository) -> None:
    """Untracked source may be a part of the change that both runs would see. Other untracked files are left alone."""
    if any(repository.git_path(name).exists() for name in _UNDER_WAY):
        raise ReporterError("A merge, a rebase or the like is under way.", "Finish it or abort it first.")
    staged = repository.fields("diff-index", "--cached", "--name-only", "HEAD", "--")
    new = (path for path in untracked_files(repository) if is_source(path) and not _INSTALLED_OR_BUILT.search(path))
    if dirty := {*staged, *changes_since(repository, ["HEAD"])[0], *new}:
        raise ReporterError(f"There is uncommitted work in {named(dirty)}.", "Commit it, or `git stash -u`, first.")


def plan_for(branch: BranchRange, scripts: Collection[str]) -> Plan:
    """A new file that is named in `scripts` stays: the command starts it, so it is the test."""
    repository = branch.repository
    fields = repository.fields("diff-tree", "-r", *PLAIN_DIFF, *RAW_DIFF, branch.base, branch.tip, "--")
    changed = zip(fields[::2], fields[1::2], strict=True)
    rows = {path: row for row, path in changed if is_under_test(path) or _is_only_named_as_a_test(repository, path)}
    sides = {path: raw_sides(row) for path, row in rows.items()}
    if moved := [path for path, blobs in sides.items() if any(isinstance(blob, Submodule) for blob in blobs)]:
        cure = "Name a commit that has it as it is now with --against."
        raise ReporterError(f"The change moves a submodule, which cannot be taken back: {named(moved)}.", cure)
    wanted = {path: old for path, (old, _) in sides.items() if old or PurePosixPath(path).name not in scripts}
    for path, blob in _with_inline_tests(repository, sides).items():
        wanted[path] = blob
        if blob == sides[path][1]:
            del wanted[path]
    if not wanted:
        cure = "Commit the change, or name an earlier commit with --against."
        raise ReporterError(f"Against `{branch.against}`, this branch changes no source for a test to notice.", cure)
    if hidden := [row[2:] for row in repository.fields("ls-files", "-v") if row[0] != "H" and row[2:] in wanted]:
        cure = (
            "Widen the sparse checkout, or take off `--skip-worktree` or `--assume-unchanged` with `git update-index`."
        )
        raise ReporterError(f"Git is told not to look at {named(hidden)}.", cure)
    modes = {path: row[1:7] if sides[path][0] else row[8:14] for path, row in rows.items()}
    return {path: (modes[path], blob) if blob else None for path, blob in wanted.items()}


def _is_only_named_as_a_test(repository: Repository, path: str) -> bool:
    """A file such as `src/test_mode.py` is source if it lies among the source, holds no test, and source imports it."""
    file = repository.root / path
    is_among_source = is_source(path) and is_under_test(str(PurePosixPath(path).with_name("file")))
    if not (is_among_source and file.is_file()) or file.stem in ("test", "tests"):
        return False
    if not (inventory := read_inventory(path, file.read_bytes())) or any(u.role == "test" for u in inventory.units):
        return False
    importing = ("(", "-e", "import", "-e", "require", "-e", "from", ")")
    found = repository.lookup("grep", "-lzFw", "--no-color", "-e", file.stem, "--and", *importing) or ""
    return any(map(is_measurable, found.split("\0")))


def _with_inline_tests(repository: Repository, sides: dict[str, tuple[str | None, str | None]]) -> dict[str, str]:
    """Give the content of each file that must be the base's source with the branch's tests in it."""
    with contents_of(repository) as contents:
        texts = {
            path: (contents.whole(old) if old else b"", contents.whole(new))
            for path, (old, new) in sides.items()
            if new and apart_from_tests(path, b"") is not None
        }
    tested = (path for path, (old, new) in texts.items() if not sides[path][0] and with_tests_of(path, old, new))
    modules = {part for path in tested for part in PurePosixPath(path).with_suffix("").parts}
    found = {}
    for path, (old, new) in texts.items():
        merged = with_tests_of(path, old, new, modules)
        if merged is not None and merged != with_tests_of(path, old, old):
            is_same_source = apart_from_tests(path, old) == apart_from_tests(path, new)
            found[path] = repository.write_object("blob", new if is_same_source else merged)
    return found
