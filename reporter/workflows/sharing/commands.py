"""`reporter fetch`, `push`, `adopt` and `withdraw`. Each yields what it has to tell."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from reporter.checks.rule import first_few, plural
from reporter.git import partial, refs, transfer
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.entries import Copy, Damaged, StoredBundle, Withdrawn
from reporter.git.program import GitError, Repository
from reporter.git.store import Store
from reporter.git.withheld import Withheld
from reporter.model.errors import ReporterError
from reporter.workflows.check.stored import StoredSearch, note_damage, sought_change
from reporter.workflows.sharing import send, store_bundle


def fetch_evidence(remote: str | None, note: Callable[[str], None]) -> Iterator[str]:
    """Fetch from one remote, or else from the main ones. A partial clone also gets the files of its branch."""
    store = Store.at(Path())
    for source in [remote] if remote is not None else _main_remotes(store):
        before = set(refs.listed(store.repository, refs.ROOT))
        origin = transfer.fetch(store, source)
        copies = [copy for copy in Store(store.repository).copies if copy.origin == origin]
        note_damage([copy for copy in copies if isinstance(copy, Damaged)], note)
        entries = [copy for copy in copies if isinstance(copy, StoredBundle)]
        for entry in [entry for entry in entries if entry.problem][:5]:
            note(f"The stored bundle {entry.name} from {origin.name} is not read: {entry.problem}.")
        new = sum(entry.ref not in before for entry in entries)
        held = f"{plural(len(entries), 'stored bundle')}, {new:,} new here" if entries else "no stored evidence"
        yield f"{transfer.shown(source)} has {held}."
    yield from _fetch_branch_content(store.repository, note)


def _fetch_branch_content(repository: Repository, note: Callable[[str], None]) -> Iterator[str]:
    if not (promisor := partial.promisor_remote(repository)):
        return
    try:
        branch = BranchRange.find(repository)
    except GitError:
        raise
    except ReporterError as error:
        note(f"This clone is partial, and the files of its branch were not fetched. {error}")
        return
    if count := partial.fetch_content(branch, promisor):
        yield f"Fetched {plural(count, 'file version')} of this branch that the partial clone lacked."


def push_branch(remote: str | None) -> Iterator[str]:
    """The evidence for the commit that is checked out, and the withdrawals that the remote lacks."""
    store = Store.at(Path())
    repository = store.repository
    branch, head = repository.line("branch", "--show-current") or None, repository.commit("HEAD")
    remote = _push_remote(store, branch) if remote is None else remote
    sent = send(store, remote, {head: branch} if head else {})
    yield from (f"{_verb(each)} {transfer.shown(remote)}." for each in sent)
    if not sent:
        yield (
            f"This clone has no evidence for the branch that {transfer.shown(remote)} lacks. "
            "`reporter report --branch` makes a new bundle."
        )


def adopt_from_forks(against: str, remote: str | None, note: Callable[[str], None]) -> Iterator[str]:
    """Make the forks' bundles that count for this branch the remote's own.

    Only a bundle's bytes are taken. Its label and its commit are made anew, so nothing else of the fork comes along.
    """
    store = Store.at(Path())
    remote = _main_remotes(store)[0] if remote is None else remote
    with ExitStack() as stack:
        counted = StoredSearch(store, Base.find(Path(), against), stack, note).run().counted
    taken = []
    for each in sorted(counted, key=lambda each: each.entry.label.stored_at):
        declared = each.bundle.declarations
        if each.entry.origin.is_fork and (declared.supersedes or declared.release or declared.waivers):
            note(f"{each.entry.name} is not adopted: a fork may not supersede, waive, or name a release.")
        elif each.entry.origin.is_fork:
            taken.append(store_bundle(store.repository, each.bundle))
        elif each.entry.origin == refs.OWN:  # An earlier try may have failed to push it.
            taken.append(each.entry)
    sent = send(Store(store.repository), remote, {}, taken)
    yield from (f"{_verb(each)} {transfer.shown(remote)}." for each in sent)
    if not sent:
        yield "No fork has evidence for this branch that the remote lacks."


def withdraw_evidence(names: Sequence[str], remote: str | None) -> Iterator[str]:
    """Bundles by name, or else all that this clone made for the branch."""
    store = Store.at(Path())
    chosen = {each.id: each for each in (map(store.named, names) if names else _of_this_branch(store))}
    holders = {each.origin.name for each in store.copies if each.id in chosen and each.origin != refs.OWN}
    remotes = [remote] if remote else sorted(holders & store.remotes.urls.keys()) or store.remotes.main[:1]
    witnesses = {key for each in chosen.values() if isinstance(each, StoredBundle) for key in each.label.witnesses}
    empty = store.withdraw(chosen)
    Withheld(store.repository).add(witnesses)
    yield from (f"Withdrew {_name(each)} here." for each in chosen.values())
    for each in remotes:
        try:
            transfer.push(store, each, [Withdrawn(name, refs.OWN, empty) for name in chosen])
        except ReporterError as error:
            again = " ".join(["reporter withdraw", *chosen, "--remote", transfer.shown(each)])
            raise ReporterError(error.problem, f"It may still be there. Run `{again}` once that is mended.") from error
        yield f"Withdrew {'it' if len(chosen) == 1 else 'them'} on {transfer.shown(each)}."
    if alike := [each.name for each in store.entries if each.id not in chosen and witnesses & {*each.label.witnesses}]:
        yield f"The same sessions are also in {first_few(alike)}."
    yield "Whoever fetched it may keep a copy. If it held a secret, revoke that."


def _of_this_branch(store: Store) -> list[StoredBundle]:
    repository = store.repository
    base = Base.find(repository.root, BranchRange.find(repository).against)
    own = [each for each in store.entries if each.origin == refs.OWN]
    change = sought_change(base)
    found = [entry for entry in own if change.grew_from(entry.label) or change.is_code_of(entry.label)]
    if not found:
        raise ReporterError("This clone made no bundle for this branch.", "Name one: `reporter check` lists them.")
    return found


def _main_remotes(store: Store) -> list[str]:
    if not store.remotes.main:
        raise ReporterError("The repository has no remote.", "Add one with `git remote add`, or give a URL.")
    return store.remotes.main


def _push_remote(store: Store, branch: str | None) -> str:
    """Where `git push` would go."""
    repository = store.repository
    chosen = branch and repository.line("for-each-ref", "--format=%(push:remotename)", f"refs/heads/{branch}")
    return chosen if chosen and chosen in store.remotes.urls else _main_remotes(store)[0]


def _name(copy: Copy) -> str:
    return copy.name if isinstance(copy, StoredBundle) else copy.id


def _verb(sent: Copy) -> str:
    return f"Withdrew {_name(sent)} on" if isinstance(sent, Withdrawn) else f"Sent {_name(sent)} to"
