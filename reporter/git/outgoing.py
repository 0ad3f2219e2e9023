"""Decides which evidence goes along with a push.

Invariants: only this clone's own bundles go, and only those whose code the remote gets or has at a pushed commit. None
goes that holds a withdrawn session, or that was made when a stored bundle held all that commands printed.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from reporter.git import history, refs
from reporter.git.entries import StoredBundle, Withdrawn
from reporter.git.store import Store
from reporter.git.transfer import Link
from reporter.model.code import path_digest
from reporter.model.selection import latest

FIRST_SHARED_FORMAT = 3


def outgoing(
    store: Store, link: Link, pushed: Mapping[str, str | None], also: Iterable[StoredBundle] = ()
) -> list[StoredBundle]:
    """List the bundles that the remote lacks. `pushed` has each commit that is pushed, with its branch's name."""
    there, given = {refs.parts(name)[0] for name in link.held}, {entry.id: entry for entry in also}
    own = [entry for entry in store.entries if entry.origin == refs.OWN and not entry.problem]
    unsent = [entry for entry in latest(own) if entry.id not in there and entry.id not in given]
    sent_before = {copy.id for copy in store.copies if copy.origin == link.origin}
    lost = [entry for entry in unsent if entry.id in sent_before]
    since = min((second for entry in lost for second in entry.label.authored), default=0) if lost else None
    found = (*_about(store, link.origin, unsent, pushed), *_about(store, link.origin, lost, pushed, since))
    bundles = {entry.id: entry for entry in found} | given
    may_go = (entry for entry in bundles.values() if entry.label.format >= FIRST_SHARED_FORMAT)
    return [entry for entry in may_go if entry.id not in there and not store.is_withdrawn(entry, link.origin)]


def withdrawals_for(store: Store, link: Link) -> dict[str, str]:
    """Give the commit that each of the remote's refs must get, so that it holds nothing withdrawn and says so."""
    known = [copy for copy in store.withdrawals if not copy.origin.is_fork]
    gone, harmless = {copy.id for copy in known}, {copy.commit for copy in store.withdrawals}
    full = [name for name, target in link.held.items() if refs.parts(name)[0] in gone and target not in harmless]
    there = {refs.parts(name)[0] for name in link.held}

    def is_due(notice: Withdrawn) -> bool:
        return notice.id in there or (notice.origin == refs.OWN and not link.origin.is_fork)

    notices = {copy.tail: copy.commit for copy in known if copy.label and copy.tail not in link.held and is_due(copy)}
    return (dict.fromkeys(full, refs.commit_of(store.repository, {})) if full else {}) | notices


def _about(
    store: Store,
    origin: refs.Origin,
    own: list[StoredBundle],
    pushed: Mapping[str, str | None],
    since: int | None = None,
) -> Iterator[StoredBundle]:
    heads = {commit: name for commit, name in pushed.items() if commit.strip("0")}
    if not own or not heads:
        return
    commits, changes = history.unpushed(store.repository, heads, origin.name, since)
    new = {(path_digest(path), blob) for path, blob in changes}
    tree = cache(lambda commit: {path_digest(path): blob for path, blob in store.repository.tree(commit).items()})
    for entry in own:
        label = entry.label
        files = (label.code or label.others).items()
        named = (head for head, name in heads.items() if head == label.commit or (name and name == label.branch))
        is_brought = files <= new if files else label.commit in commits
        if is_brought or any(
            all(file in new or tree(head).get(file[0]) == file[1] for file in files) for head in named
        ):
            yield entry
