"""Fetches what a partial clone lacks of a branch, so that a check can read its diff without the network."""

import os
from collections.abc import Collection
from pathlib import PurePosixPath

from reporter.git import graph, transfer
from reporter.git.branch import BranchRange
from reporter.git.program import Repository, as_lines
from reporter.model.config import CONFIG_FILE


def promisor_remote(repository: Repository) -> str | None:
    """Name the remote that has what the clone left out. A whole clone has none."""
    listed = repository.lookup("config", "--type=bool", "--get-regexp", r"^remote\..*\.promisor$") or ""
    keys = (line.removesuffix(".promisor true") for line in listed.split("\n") if line.endswith(" true"))
    return next((key.removeprefix("remote.") for key in keys), repository.lookup("config", "extensions.partialClone"))


def fetch_content(branch: BranchRange, remote: str) -> int:
    """Fetch both sides of the branch's diff and of each of its commits, and the base's settings. Return how many."""
    repository = branch.repository
    own = graph.ancestry(repository, [branch.tip, f"^{branch.base}"])
    pairs = [(branch.base, branch.tip), *((parent, commit) for commit in own for parent in own[commit])]
    commits = {branch.against, *(commit for pair in pairs for commit in pair)}
    # A clone without trees needs those first, to tell which files differ.
    transfer.fetch_objects(repository, remote, _lacking(repository, commits, "--filter=blob:none"))
    needed = {blob for diff in graph.diffs(repository, pairs) for sides in diff.values() for blob in sides}
    on_base = repository.tree(branch.against)
    needed |= {blob for path, blob in on_base.items() if PurePosixPath(path).name == CONFIG_FILE}
    lacking = _lacking(repository, commits) & needed
    transfer.fetch_objects(repository, remote, lacking)
    return len(lacking)


def _lacking(repository: Repository, commits: Collection[str], *options: str) -> set[str]:
    listing = ("--objects", "--no-object-names", "--no-walk", "--missing=print", *options, "--stdin")
    listed = os.fsdecode(repository.run("rev-list", *listing, stdin=as_lines(commits))).split()
    return {name.removeprefix("?") for name in listed if name.startswith("?")}
