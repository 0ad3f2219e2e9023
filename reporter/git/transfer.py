"""Has git list, fetch and push the evidence refs, and fetch what a partial clone lacks.

Nothing else in reporter talks to another machine. What a remote holds is always asked, and never remembered.
"""

import os
import re
import subprocess
import time
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

from reporter.git import hints, refs
from reporter.git.destination import push_urls
from reporter.git.program import GitError, GitTimeoutError, Repository, as_lines
from reporter.git.store import Store
from reporter.model.errors import ReporterError, did_you_mean
from reporter.storage.files import write_files

# To negotiate would claim objects whose commits a partial clone has, and evidence shares no history with anything.
_FETCH = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--stdin", "--quiet", "--no-tags", "--no-write-fetch-head")
_FETCH_NO_MORE = ("--no-auto-gc", "--no-recurse-submodules")
# --no-verify keeps the pre-push hook from calling itself. The rest undo settings that would send more than is named.
_PUSH = ("--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--no-atomic", "--recurse-submodules=no")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_ABOUT_A_SECRET = re.compile(r"(?i)GH0(?:09|13)|secret|credential|password|token|\bkeys?\b|leak|sensitive|push protect")
_REFS_IN_A_PUSH = 100  # A command line has a limit.
_FETCHED_ALL, _FETCHED_SOME = "fetched", "fetched-for-a-branch"


class Link:
    """This is one errand to a remote. With `seconds`, all its waiting takes no longer than that."""

    def __init__(self, store: Store, remote: str, *, to_push: bool = False, seconds: float | None = None) -> None:
        self.repository, self.name = store.repository, shown(remote)
        self._address = _address(store.remotes, remote)
        self.origin = store.remotes.origin(self._address)
        if to_push and remote in store.remotes.urls:
            urls = push_urls(self.repository, remote)
            self._address = remote if urls.is_plain else urls.first
        self._seconds, self._waited = seconds, 0.0
        self._cure = "Check the address, and that `git fetch` works for it."
        if to_push:
            self._cure = "The evidence is kept here. Run `reporter push` once `git push` works."

    @cached_property
    def held(self) -> dict[str, str]:
        """Give the object of each evidence ref that the remote has, by the last part of the ref's name."""
        done = self._ask("ls-remote", "--refs", "--end-of-options", self._address, f"{refs.SHARED}*")
        if done.returncode:
            raise self._failure("reach", done)
        rows = (line.partition(f"\t{refs.SHARED}") for line in os.fsdecode(done.stdout).split("\n"))
        return {name: target for target, _, name in rows if name}

    def fetch(self, wanted: hints.Wanted) -> None:
        """Get the refs that are wanted, and renew those that were fetched before."""
        prefix = self.origin.prefix
        held, known = self.held, refs.listed(self.repository, prefix)
        new = {
            prefix + name: target
            for name, target in held.items()
            if known.get(prefix + name) != target and (prefix + name in known or wanted(refs.parts(name)[1]))
        }
        if new:
            options = (*_FETCH, *_FETCH_NO_MORE, "--no-filter", "--end-of-options", self._address)
            if (done := self._ask(*options, stdin=as_lines(sorted(set(new.values()))))).returncode:
                raise self._failure("fetch the evidence from", done)
            refs.update(self.repository, new)

    def mirror(self, wanted: hints.Wanted) -> None:
        """Fetch, and forget what the remote no longer has. What this clone sent is remembered, to be sent again."""
        held, prefix = self.held, self.origin.prefix
        known = refs.listed(self.repository, prefix, refs.SHARED)
        own = {refs.parts(ref.removeprefix(refs.SHARED))[0] for ref in known if ref.startswith(refs.SHARED)}
        lost = {ref.removeprefix(prefix) for ref in known if ref.startswith(prefix)} - held.keys()
        refs.update(self.repository, {prefix + name: None for name in lost if refs.parts(name)[0] not in own})
        self.fetch(wanted)
        if not self.origin.is_fork:
            mark = _FETCHED_ALL if wanted is hints.everything else _FETCHED_SOME
            write_files(_marks(self.repository), {mark: b""})

    def push(self, added: Mapping[str, str], forced: Mapping[str, str]) -> list[str]:
        """Give the remote's refs these commits, and return the names of those that changed."""
        targets, changed = list({**forced, **added}.items()), []
        for start in range(0, len(targets), _REFS_IN_A_PUSH):
            changed += self._push(dict(targets[start : start + _REFS_IN_A_PUSH]), forced)
        return changed

    def _push(self, targets: Mapping[str, str], forced: Collection[str]) -> list[str]:
        refspecs = (f"{'+' * (name in forced)}{commit}:{refs.SHARED}{name}" for name, commit in targets.items())
        done = self._ask("push", *_PUSH, "--end-of-options", self._address, *refspecs)
        rows = [line.split("\t") for line in os.fsdecode(done.stdout).split("\n") if line.count("\t") == 2]
        answers = {refspec.partition(f":{refs.SHARED}")[2]: (flag, summary) for flag, refspec, summary in rows}
        there = {name: commit for name, commit in targets.items() if name in answers and answers[name][0] != "!"}
        self.held.update(there)
        refs.update(self.repository, {self.origin.prefix + name: commit for name, commit in there.items()})
        # A plain `[rejected]` is git's own word that another clone has just pushed or withdrawn these bytes.
        if refusals := {text for flag, text in answers.values() if flag == "!" and not text.startswith("[rejected]")}:
            raise self._refusal(done.stderr, sorted(refusals))
        if done.returncode and not answers:
            raise self._failure("push the evidence to", done)
        return [name for name in there if answers[name][0] != "="]

    def _ask(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        began, left = time.monotonic(), self._seconds and max(self._seconds - self._waited, 0.01)
        try:
            return self.repository.attempt(*arguments, stdin=stdin, seconds=left)
        except GitTimeoutError as error:
            cure = "The evidence is kept here. `reporter push` sends it, and waits as long as it takes."
            raise ReporterError(f"{self.name} took over {self._seconds:g} seconds.", cure) from error
        finally:
            self._waited += time.monotonic() - began

    def _failure(self, verb: str, done: subprocess.CompletedProcess[bytes]) -> ReporterError:
        return ReporterError(f"Could not {verb} {self.name}:{_quoted(_lines(done.stderr))}", self._cure)

    def _refusal(self, stderr: bytes, summaries: list[str]) -> ReporterError:
        said = [*(line for line in _lines(stderr) if not line.startswith("error: failed to push")), *summaries]
        cure = (
            f"Allow refs under {refs.ROOT} there. "
            "Or read what `reporter report --branch -o evidence/NAME` writes, and commit that."
        )
        if _ABOUT_A_SECRET.search("\n".join(said)):
            cure = (
                "If the bundle holds a secret, revoke that. Then hide it with `redact` in reporter.yaml and report "
                "again, or leave its sessions out with `reporter withdraw`."
            )
        return ReporterError(f"{self.name} refused the evidence:{_quoted(said)}", cure)


def fetch_objects(repository: Repository, remote: str, ids: Collection[str]) -> None:
    """Ask a promisor remote as git itself does."""
    if not ids:
        return
    command = (*_FETCH, *_FETCH_NO_MORE, "--filter=blob:none", "--end-of-options", remote)
    done = repository.attempt(*command, stdin=as_lines(sorted(ids)))
    if done.returncode:
        problem = f"Could not fetch what this partial clone lacks from {shown(remote)}:{_quoted(_lines(done.stderr))}"
        raise GitError(problem, "Check that `git fetch` works for it, or clone without `--filter`.")


def has_fetched(store: Store, *, for_a_branch: bool = False) -> bool:
    """Say whether all the evidence was asked for. A remote that has none leaves no ref to show it."""
    marks = _marks(store.repository)
    if (is_whole := (marks / _FETCHED_ALL).exists()) or (marks / _FETCHED_SOME).exists():
        return is_whole or for_a_branch
    return any(entry.origin != refs.OWN for entry in store.entries)


def shown(remote: str) -> str:
    return _CREDENTIALS.sub("", remote)


def _marks(repository: Repository) -> Path:
    return repository.common_dir() / "reporter"


def _address(remotes: refs.Remotes, remote: str) -> str:
    """Give a remote's name or URL, or a path that still holds when git runs at the repository's root."""
    if remote in remotes.urls or remote in remotes.urls.values():
        return remote
    if remote and Path(remote).exists():
        return str(Path(remote).resolve())
    if ":" not in remote or remote.startswith("-"):
        cure = did_you_mean(remote, remotes.urls) or "Give a name that `git remote` lists, or a URL."
        raise ReporterError(f"`{remote}` is no remote, URL or folder.", cure)
    return remote


def _lines(stderr: bytes) -> list[str]:
    lines = (line.rstrip() for line in stderr.decode(errors="replace").splitlines())
    return [line for line in lines if line not in ("", "remote:") and not line.startswith("hint:")]


def _quoted(lines: list[str]) -> str:
    """Whoever prints this makes its control characters harmless."""
    return "".join(f"\n  {shown(line)}" for line in lines or ["git failed"]) + "\n"
