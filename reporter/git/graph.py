"""Reads the shape of a history, and what its commits change.

Each question takes one git process, however much is asked.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from reporter.git.contents import contents_of
from reporter.git.hashing import PLAIN_DIFF, RAW_DIFF, raw_sides
from reporter.git.program import Repository, as_lines

Graph = dict[str, list[str]]
"""Each commit's parents. A commit comes before them."""
Diff = dict[str, tuple[str | None, str | None]]
"""The content id of each file before and after. None means absent."""

_DIFF = ("-r", "-z", *RAW_DIFF, *PLAIN_DIFF)


class Tag(NamedTuple):
    name: str
    commit: str
    made_at: int


class CommitText(NamedTuple):
    committed_at: int
    authored_at: int
    subject: str
    body: str

    @property
    def message(self) -> str:
        return f"{self.subject}\n{self.body}"


def tags(repository: Repository) -> list[Tag]:
    """List light and annotated tags. A tag of a tag counts as one of its commit, and a tag of a file is left out."""
    text = repository.line("for-each-ref", "--format=%(objectname) %(creatordate:unix) %(refname)", "refs/tags")
    rows = [line.split(" ", 2) for line in text.split("\n") if line]
    with contents_of(repository) as contents:
        return [
            Tag(ref.removeprefix("refs/tags/"), found.id, int(made_at or 0))
            for target, made_at, ref in rows
            if (found := contents.header(f"{target}^{{commit}}"))
        ]


def ancestry(repository: Repository, tips: Iterable[str], since: int | None = None) -> Graph:
    options = ("--topo-order", "--parents", *([f"--max-age={since}"] if since else []), "--stdin")
    rows = map(str.split, repository.run("rev-list", *options, stdin=as_lines(sorted(tips))).decode().splitlines())
    return {row[0]: row[1:] for row in rows}


def reachable(graph: Graph, tip: str, is_wanted: Callable[[str], object] = bool) -> list[str]:
    """List a commit and its ancestors, as far as they are wanted."""
    found, waiting = dict[str, None](), [tip]
    while waiting:
        if (commit := waiting.pop()) in graph and commit not in found and is_wanted(commit):
            found[commit] = None
            waiting += graph[commit]
    return list(found)


def texts(repository: Repository, commits: Iterable[str]) -> dict[str, CommitText]:
    if not (asked := as_lines(commits)):
        return {}
    options = ("--no-walk=unsorted", "--encoding=UTF-8", "--format=%ct%n%at%n%s%n%b%x00", "--stdin")
    printed = repository.run("rev-list", *options, stdin=asked).decode(errors="replace")
    rows = (entry.split("\n", 4) for entry in printed.split("\0\n")[:-1])
    return {row[0].split()[1]: CommitText(int(row[1] or 0), int(row[2] or 0), *row[3:]) for row in rows}


def diffs(repository: Repository, pairs: Sequence[tuple[str | None, str]]) -> list[Diff]:
    """Compare from each pair's first commit to its second.

    None stands for the nothing before a commit with no parent.
    """
    if not pairs:
        return []
    asked = as_lines(f"{new} {old}" if old else new for old, new in pairs)
    printed = repository.run("diff-tree", "--stdin", "--root", "--always", *_DIFF, stdin=asked)
    return [diff for _, diff in read_diffs(printed)]


def resolutions(repository: Repository, graph: Graph, merges: Collection[str]) -> dict[str, Diff]:
    """Find what each merge changed beyond what git merges by itself.

    After a conflict, a file's first id is that of the text with the markers, which the repository does not hold.
    """
    found: dict[str, Diff] = {}
    # `git log` forgets the parents of a commit once it has shown it, so a merge must be shown before its ancestors.
    if merges and (asked := as_lines(commit for commit in graph if commit in merges and len(graph[commit]) == 2)):
        options = ("--no-walk=unsorted", "--stdin", "--remerge-diff", "--no-show-signature", "--no-color")
        done = repository.attempt("log", *options, "--format=%H", *_DIFF, stdin=asked)
        if done.returncode and b"unrecognized argument: --remerge-diff" not in done.stderr:
            raise repository.failure("log", done.stderr)
        found = dict(read_diffs(done.stdout))
    return found | {merge: _not_taken_whole(repository, merge, *graph[merge]) for merge in merges if merge not in found}


def _not_taken_whole(repository: Repository, merge: str, first: str, *others: str) -> Diff:
    """Git does not merge an octopus again, or before 2.36 any. A file that two sides changed is then the merge's."""
    own, *sides = diffs(repository, [(first, merge), *((repository.merge_base(first, tip), tip) for tip in others)])
    return {path: blobs for path, blobs in own.items() if all(side.get(path) != blobs for side in sides)}


def read_diffs(printed: bytes) -> Iterator[tuple[str, Diff]]:
    """Read what git prints with `-z` and `RAW_DIFF` for many commits, each after its id."""
    fields = iter(os.fsdecode(printed).split("\0"))
    commit, diff = "", Diff()
    for field in (raw.strip() for raw in fields):
        if field.startswith(":"):
            diff[next(fields)] = raw_sides(field)
        elif field:
            if commit:
                yield commit, diff
            commit, diff = field, {}
    if commit:
        yield commit, diff
