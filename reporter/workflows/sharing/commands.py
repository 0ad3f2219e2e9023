"""`reporter fetch`, `push`, `adopt` and `withdraw`. Each yields what it has to tell."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from reporter.checks.rule import plural
from reporter.git import destination, hints, partial, refs, transfer
from reporter.git.base import Base
from reporter.git.branch import BranchRange
from reporter.git.entries import Copy, Damaged, StoredBundle
from reporter.git.outgoing import FIRST_SHARED_FORMAT
from reporter.git.program import GitError, Repository
from reporter.git.store import Store
from reporter.model.errors import ReporterError
from reporter.workflows.check.stored import StoredSearch, note_damage, sought_change
from reporter.workflows.sharing import Sent, open_link, send, store_bundle


def fetch_evidence(remote: str | None, against: str | None, note: Callable[[str], None]) -> Iterator[str]:
    """Fetch from one remote, or else from the main ones. A partial clone also gets the files of its branch."""
    store = Store(Repository.at(Path()))
    repository = store.repository
    links = [transfer.Link(store, source) for source in ([remote] if remote is not None else _main_remotes(store))]
    yield from _fetch_branch_content(repository, against, note)
    wanted = hints.everything if against is None else hints.about(sought_change(Base.find(repository.root, against)))
    for link in links:
        origin, before = link.origin, set(refs.listed(repository, link.origin.prefix))
        link.mirror(wanted)
        copies = [copy for copy in Store(repository, wanted).copies if copy.origin == origin and copy.tail in link.held]
        note_damage([copy for copy in copies if isinstance(copy, Damaged)], note)
        entries = [copy for copy in copies if isinstance(copy, StoredBundle)]
        for entry in [entry for entry in entries if entry.problem][:5]:
            note(f"The stored bundle {entry.name} from {origin.name} is not read: {entry.problem}.")
        new = sum(entry.ref not in before for entry in entries)
        held = f"{plural(len(entries), 'stored bundle')}, {new:,} new here" if entries else "no stored evidence"
        yield f"{link.name} has {held}{'' if against is None else ', of what may be about this branch'}."


def _fetch_branch_content(repository: Repository, against: str | None, note: Callable[[str], None]) -> Iterator[str]:
    if not (promisor := partial.promisor_remote(repository)):
        return
    try:
        branch = BranchRange.find(repository, against=against)
    except GitError:
        raise
    except ReporterError as error:
        note(f"This clone is partial, and the files of its branch were not fetched. {error}")
        return
    if count := partial.fetch_content(branch, promisor):
        yield f"Fetched {plural(count, 'file version')} of this branch that the partial clone lacked."


def push_branch(remote: str | None) -> Iterator[str]:
    """Send the evidence for the commit that is checked out, and the withdrawals that the remote lacks."""
    store = Store(Repository.at(Path()))
    repository = store.repository
    branch, head = repository.current_branch(), repository.commit("HEAD")
    link = open_link(store, _push_remote(store, branch) if remote is None else remote)
    sent = send(link, {head: branch} if head else {})
    yield from _told(sent, link)
    if not sent.bundles:
        yield (
            f"This clone has no evidence for the branch that {link.name} lacks and may get. "
            "`reporter report --branch` makes a new bundle."
        )


def adopt_from_forks(against: str, remote: str | None, note: Callable[[str], None]) -> Iterator[str]:
    """Make the forks' bundles that count for this branch the remote's own.

    Only a bundle's bytes are taken. Its label and its commit are made anew, so nothing else of the fork comes along.
    """
    store = Store(Repository.at(Path()))
    link = open_link(store, _main_remotes(store)[0] if remote is None else remote)
    with ExitStack() as stack:
        counted = StoredSearch(Base.find(Path(), against), stack, note).run().counted
    taken = []
    for found in sorted(counted, key=lambda found: found.entry.label.stored_at):
        entry, declared = found.entry, found.bundle.declarations
        if not entry.origin.is_fork:
            taken += [entry] if entry.origin == refs.OWN else []  # An earlier try may have failed to push it.
        elif declared.supersedes or declared.release or declared.waivers:
            note(f"{entry.name} is not adopted: a fork may not supersede, waive, or name a release.")
        elif found.bundle.content.format < FIRST_SHARED_FORMAT:
            note(f"{entry.name} is not adopted: it is of an earlier version, and holds what commands printed.")
        else:
            taken.append(store_bundle(store.repository, found.bundle))
    sent = send(link, {}, taken)
    yield from _told(sent, link)
    if not sent.bundles:
        yield "No fork has evidence for this branch that the remote lacks."


def withdraw_evidence(names: Sequence[str], remote: str | None) -> Iterator[str]:
    """Take back bundles by name, or else all that this clone made for the branch, with every copy of their sessions."""
    store = Store(Repository.at(Path()))
    repository, reached = store.repository, [remote] if remote else store.remotes.main
    for link in [transfer.Link(store, source) for source in reached]:
        with suppress(ReporterError):  # It is withdrawn here all the same, and the push below says what is wrong.
            link.fetch(hints.everything)
    store = Store(repository)
    chosen = list(map(store.named, names)) if names else _of_this_branch(store)
    gone = store.withdraw(chosen)
    yield from (f"Withdrew {_name(copy)} here." for copy in gone)
    ids = {copy.id for copy in (*chosen, *gone)}
    failures = []
    for target in [remote] if remote else _holders(store, ids):
        try:
            link = open_link(store, target)
            yield from list(_told(send(link, {}), link)) or [f"{link.name} holds none of it."]
        except ReporterError as error:
            failures.append(error.problem)
    if failures:
        again = " ".join(["reporter withdraw", *dict.fromkeys(copy.id for copy in chosen)])
        again += f" --remote {transfer.shown(remote)}" if remote else ""
        raise ReporterError("\n".join(failures), f"It may still be there. Run `{again}` once that is mended.")
    yield "No later report holds these sessions. Run `reporter fetch && reporter site` wherever a site was built."
    yield "A forge may keep the bytes for good, and so may whoever fetched them. If they held a secret, revoke it."


def _holders(store: Store, ids: set[str]) -> list[str]:
    """Name the remotes that may have these bundles, and their further push URLs, to which 0.2.0 sent evidence too."""
    remotes = store.remotes
    known = {copy.origin.name for copy in store.copies if copy.id in ids and copy.origin != refs.OWN}
    names = sorted(known & remotes.urls.keys()) or ([remotes.chosen] if remotes.chosen else remotes.main[:1])
    return [*names, *(url for name in names for url in destination.push_urls(store.repository, name).others)]


def _of_this_branch(store: Store) -> list[Copy]:
    repository = store.repository
    base = Base.find(repository.root, BranchRange.find(repository).against)
    own = [entry for entry in store.entries if entry.origin == refs.OWN]
    change = sought_change(base)
    found: list[Copy] = [entry for entry in own if change.grew_from(entry.label) or change.is_code_of(entry.label)]
    if not found:
        raise ReporterError("This clone made no bundle for this branch.", "Name one: `reporter check` lists them.")
    return found


def _main_remotes(store: Store) -> list[str]:
    if not store.remotes.main:
        raise ReporterError("The repository has no remote.", "Add one with `git remote add`, or give a URL.")
    return store.remotes.main


def _push_remote(store: Store, branch: str | None) -> str:
    """Give the remote that `enable` chose, or else the one that `git push` would go to."""
    if store.remotes.chosen:
        return store.remotes.chosen
    usual = branch and store.repository.line("for-each-ref", "--format=%(push:remotename)", f"refs/heads/{branch}")
    return usual if usual and usual in store.remotes.urls else _main_remotes(store)[0]


def _name(copy: Copy) -> str:
    return copy.name if isinstance(copy, StoredBundle) else copy.id


def _told(sent: Sent, link: transfer.Link) -> Iterator[str]:
    if sent.withdrawals:
        yield f"Withdrew {plural(sent.withdrawals, 'bundle')} on {link.name}."
    yield from (f"Sent {entry.name} to {link.name}." for entry in sent.bundles)
