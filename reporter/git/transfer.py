"""Has git fetch and push the evidence refs, and fetch what a partial clone lacks.

Nothing else in reporter talks to another machine.
"""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from reporter.git import refs
from reporter.git.entries import Copy, Withdrawn
from reporter.git.program import GitError, Repository, as_lines
from reporter.git.store import Store
from reporter.model.errors import ReporterError, did_you_mean
from reporter.storage.files import write_files

_FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--refmap=")
# --no-verify keeps the pre-push hook from calling itself. The rest undo settings that would send more than is named.
_PUSH = ("--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--no-atomic")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_REFS_IN_A_PUSH = 200


def fetch(store: Store, remote: str) -> refs.Origin:
    """Make this clone's copy of a remote's evidence what the remote has now."""
    address = _address(store, remote)
    origin = store.remotes.origin(address)
    refspec = f"+{refs.SHARED}*:{origin.prefix}*"
    done = store.repository.attempt(
        "fetch", *_FETCH, "--prune", "--no-filter", "--end-of-options", address, refspec, env=_may_prompt()
    )
    if done.returncode:
        problem = f"Could not fetch the evidence from {shown(remote)}: {_cause(done.stderr)}."
        raise ReporterError(problem, "Check the address, and that `git fetch` works for it.")
    if not origin.is_fork:
        write_files(_fetched_mark(store).parent, {_fetched_mark(store).name: b""})
    return origin


def fetch_objects(repository: Repository, remote: str, ids: Collection[str]) -> None:
    """Ask a promisor remote as git itself does. To negotiate would claim the objects, since we have their commits."""
    if not ids:
        return
    command = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *_FETCH, "--filter=blob:none", "--stdin")
    done = repository.attempt(*command, "--end-of-options", remote, stdin=as_lines(sorted(ids)), env=_may_prompt())
    if done.returncode:
        problem = f"Could not fetch what this partial clone lacks from {shown(remote)}: {_cause(done.stderr)}."
        raise GitError(problem, "Check that `git fetch` works for it, or clone without `--filter`.")


def has_fetched(store: Store) -> bool:
    """A remote that has no evidence leaves no ref to show that it was asked."""
    own = {copy.id for copy in store.copies if copy.origin == refs.OWN}
    return _fetched_mark(store).exists() or any(not copy.origin.is_fork and copy.id not in own for copy in store.copies)


def _fetched_mark(store: Store) -> Path:
    return store.repository.common_dir() / "reporter" / "fetched"


def push(store: Store, remote: str, copies: Sequence[Copy]) -> list[Copy]:
    """Send copies, and return those that were new there. Only a withdrawal replaces what the remote has."""
    address = _address(store, remote)
    prefix = store.remotes.origin(address).prefix
    sent: list[Copy] = []
    for start in range(0, len(copies), _REFS_IN_A_PUSH):  # A command line has a limit.
        sent += _push(store, address, prefix, copies[start : start + _REFS_IN_A_PUSH])
    return sent


def shown(remote: str) -> str:
    return _CREDENTIALS.sub("", remote)


def _push(store: Store, address: str, prefix: str, copies: Sequence[Copy]) -> list[Copy]:
    refspecs = (f"{'+' * isinstance(copy, Withdrawn)}{copy.commit}:{refs.SHARED}{copy.id}" for copy in copies)
    done = store.repository.attempt(
        "push", *_PUSH, "--recurse-submodules=no", "--end-of-options", address, *refspecs, env=_may_prompt()
    )
    rows = [line.split("\t") for line in os.fsdecode(done.stdout).split("\n") if line.count("\t") == 2]
    answers = {refspec.partition(f":{refs.SHARED}")[2]: (flag, summary) for flag, refspec, summary in rows}
    there = [copy for copy in copies if copy.id in answers and answers[copy.id][0] != "!"]
    refs.update(store.repository, {prefix + copy.id: copy.commit for copy in there})
    # A plain `[rejected]` is git's own word that the ref exists: the remote has these bytes, or they were withdrawn.
    refusals = [summary for flag, summary in answers.values() if flag == "!" and not summary.startswith("[rejected]")]
    if refusals:
        problem = f"{shown(address)} refused the evidence: {_cause(done.stderr)}, {refusals[0]}."
        cure = f"Allow refs under {refs.ROOT} there. Or commit what `reporter report --branch -o evidence/NAME` writes."
        raise ReporterError(problem, cure)
    if done.returncode and not answers:
        problem = f"Could not push the evidence to {shown(address)}: {_cause(done.stderr)}."
        raise ReporterError(problem, "It is kept here. Run `reporter push` once `git push` works.")
    return [copy for copy in there if answers[copy.id][0] != "="]


def _address(store: Store, remote: str) -> str:
    """Give a remote's name or URL, or a path that still holds when git runs at the repository's root."""
    if remote in store.remotes.urls or remote in store.remotes.urls.values():
        return remote
    if remote and Path(remote).exists():
        return str(Path(remote).resolve())
    if ":" not in remote or remote.startswith("-"):
        cure = did_you_mean(remote, store.remotes.urls) or "Give a name that `git remote` lists, or a URL."
        raise ReporterError(f"`{remote}` is no remote, URL or folder.", cure)
    return remote


def _may_prompt() -> dict[str, str]:
    return {"GIT_TERMINAL_PROMPT": os.environ.get("GIT_TERMINAL_PROMPT", "1")}


def _cause(stderr: bytes) -> str:
    lines = [line.strip() for line in stderr.decode(errors="replace").splitlines()]
    first = next((line for line in lines if line and not line.lower().startswith(("hint:", "warning:"))), "git failed")
    return shown(first).removeprefix("fatal: ").removeprefix("error: ").rstrip(".")[:300]
