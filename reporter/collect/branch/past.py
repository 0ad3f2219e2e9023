"""Recovers a branch's past: the names that it has had, since when, and its commits before any rewriting."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from reporter.collect.branch.places import HeadLog, WorktreeMap
from reporter.collect.branch.squashes import squashed_into
from reporter.git.branch import BranchRange, LoggedCommit, logged_commits
from reporter.git.program import as_lines
from reporter.git.reflog import ReflogEntry, reflog
from reporter.git.working_tree import TRUNK_NAMES

# How far before a branch began its first work is looked for.
_SECONDS_BEFORE, _BRANCHES_BEFORE = 14 * 86_400, 2


class BranchPast:
    def __init__(self, branch_range: BranchRange, places: WorktreeMap) -> None:
        self.branch_range, self._places = branch_range, places
        self._repository = branch_range.repository
        log = reflog(self._repository, f"refs/heads/{branch_range.branch}") if branch_range.branch else ()
        self._landed = self._squashed_into_the_base(log)
        self._log = self._present_life(log)
        self.names = {name for name in (branch_range.branch, *(entry.former_name for entry in self._log)) if name}
        self.named_since = self._log[0].second if self._log else 0
        self.trunks = {branch_range.against, branch_range.against.partition("/")[2], *TRUNK_NAMES} - self.names

    @cached_property
    def earliest(self) -> float:
        """No work of the branch is older: it was done on the branch, or on one of the two checked out before it."""
        times = [self._began]
        for head in self._places.heads.values():
            own = (at for at, entry in enumerate(head.entries) if self._is_own(head, at, entry))
            first = next(own, len(head.entries) if head.root == self._repository.root else None)
            if first is not None:
                start = bisect_left(head.stays, head.stays[first] - _BRANCHES_BEFORE)
                times.append(head.entries[start - 1].second if start else 0)
        return max(min(times), self._began - _SECONDS_BEFORE)

    @cached_property
    def _began(self) -> float:
        times = [commit.authored for commit in self.branch_range.commits] + [entry.second for entry in self._log[:1]]
        here = self._places.heads[self._repository.root].entries
        return min(times, default=here[-1].second if here else 0)

    def _is_own(self, head: HeadLog, at: int, entry: ReflogEntry) -> bool:
        return entry.commit in self.own or (head.branches[at + 1] in self.names and entry.second >= self.named_since)

    @cached_property
    def local_branches(self) -> dict[str, str]:
        rows = self._repository.line("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
        return dict(row.split(" ") for row in rows.split("\n") if row)

    @cached_property
    def commits(self) -> dict[str, LoggedCommit]:
        """Give the branch's commits, the foreign ones, and all that any worktree's HEAD was at meanwhile."""
        others = logged_commits(self._repository, sorted(self._visited), "--no-walk", "--ignore-missing")
        return self.foreign | {commit.id: commit for commit in (*others, *self.branch_range.commits)}

    @cached_property
    def foreign(self) -> dict[str, LoggedCommit]:
        """Give the recent commits that neither the branch nor its base has."""
        tips = {*self.local_branches.values(), *self._visited}
        revisions = [*sorted(tips), f"^{self.branch_range.tip}", f"^{self.branch_range.against}"]
        options = ("--ignore-missing", f"--max-age={max(int(self._began - _SECONDS_BEFORE), 1)}")
        return {commit.id: commit for commit in logged_commits(self._repository, revisions, *options)}

    @cached_property
    def _visited(self) -> set[str]:
        recent = {entry.commit for _, _, entry in self._entries() if entry.second >= self._began - _SECONDS_BEFORE}
        return recent | {entry.commit for entry in self._log}

    @cached_property
    def own(self) -> set[str]:
        """Give its commits, and those that an amend, a rebase, a squash or a cherry-pick turned into them."""
        own = {commit.id for commit in self.branch_range.commits} | self._rewritten()
        others = [commit for name, commit in self.foreign.items() if name not in own]
        own |= squashed_into([self.commits[name] for name in own & self.commits.keys()], others, self._repository)
        fresh = {entry.commit for _, _, entry in self._entries() if entry.message.startswith("commit:")}
        copies = {_authorship(self.commits[name]) for name in own - fresh if name in self.commits}
        return (own | {commit.id for commit in self.commits.values() if _authorship(commit) in copies}) - self._landed

    @cached_property
    def paths(self) -> dict[str, list[LoggedCommit]]:
        """Give every file that its commits changed, even if one changed it back, with the commits that did."""
        found: dict[str, list[LoggedCommit]] = {}
        for commit in (logged for logged in self.commits.values() if logged.id in self.own):
            for path in commit.paths:
                found.setdefault(path, []).append(commit)
        return found

    @cached_property
    def other_branches(self) -> set[str]:
        """Name the other branches, except any on which one of this branch's commits was made: it is stacked on that."""
        made_on = {
            head.branches[at] for head, at, entry in self._entries() if entry.is_commit and entry.commit in self.own
        }
        return self.local_branches.keys() - self.names - made_on

    def base_of(self, commit: str) -> str:
        """Find where the branch had left its base, when it was at this commit."""
        while commit in self.own and commit in self.commits and self.commits[commit].parents:
            commit = self.commits[commit].parents[0]
        return commit

    def _entries(self) -> Iterator[tuple[HeadLog, int, ReflogEntry]]:
        return ((head, at, entry) for head in self._places.heads.values() for at, entry in enumerate(head.entries))

    def _squashed_into_the_base(self, log: tuple[ReflogEntry, ...]) -> set[str]:
        """Find its earlier commits whose change has since come back with a newer base. Git takes them for unmerged."""
        base = self.branch_range.base
        if not log or log[0].commit == base or self.branch_range.branch in TRUNK_NAMES:
            return set()
        arrived = logged_commits(self._repository, [base, f"^{log[0].commit}"], "--ignore-missing")
        made = logged_commits(self._repository, [*(entry.commit for entry in log), f"^{base}"], "--ignore-missing")
        return squashed_into(arrived, made, self._repository)

    def _present_life(self, log: tuple[ReflogEntry, ...]) -> tuple[ReflogEntry, ...]:
        """Give the branch's reflog since its name was last put to new use, or its work was last merged."""
        unmerged = self._reachable({entry.commit for entry in log}, {self.branch_range.base})
        is_trunk = self.branch_range.branch in TRUNK_NAMES
        starts = [
            at
            for at, entry in enumerate(log)
            if entry.commit in self._landed
            or (entry.commit not in unmerged and (is_trunk or entry.is_commit or entry.message.startswith("branch: ")))
        ]
        return log[max(starts, default=0) :]

    def _rewritten(self) -> set[str]:
        """Find the commits that were made on the branch, and were neither merged nor moved to another branch."""
        made = {entry.commit for entry in self._log if entry.is_commit or entry.message.startswith("rebase")}
        elsewhere = {commit for name, commit in self.local_branches.items() if name not in self.names}
        return made & self._reachable(made, {self.branch_range.base, *elsewhere})

    def _reachable(self, commits: set[str], but_not_from: set[str]) -> set[str]:
        if not commits:
            return set()
        asked = as_lines((*commits, *(f"^{commit}" for commit in but_not_from)))
        return set(self._repository.run("rev-list", "--ignore-missing", "--stdin", stdin=asked).decode().split())


def _authorship(commit: LoggedCommit) -> tuple[int, str, frozenset[str]]:
    return commit.authored, commit.subject, commit.paths
