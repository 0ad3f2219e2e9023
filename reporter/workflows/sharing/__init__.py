"""Stores a branch's bundle in git, and sends it along with a push."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from reporter.git import hints, refs
from reporter.git.entries import StoredBundle
from reporter.git.outgoing import outgoing, withdrawals_for
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.git.transfer import Link
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from reporter.redact.last_scan import refuse_leaks


class Sent(NamedTuple):
    """This is what was new to a remote."""

    bundles: list[StoredBundle]
    withdrawals: int


def store_bundle(repository: Repository, bundle: Bundle) -> StoredBundle:
    """Keep a branch's bundle as this clone's own."""
    if not (change := bundle.evidence.records.change):
        raise ReporterError("Only a branch's bundle is stored in git.", "Make one with `reporter report --branch`.")
    if bundle.images:
        raise ReporterError("A bundle that is stored in git cannot keep images.", "Write it to a folder with -o DIR.")
    refuse_leaks(bundle)
    label = Label.of(change, datetime.now(UTC)).model_copy(update={"format": bundle.content.format})
    return Store(repository).keep(bundle.data, label)


def open_link(store: Store, remote: str, seconds: float | None = None) -> Link:
    """Reach a remote to push to it, and first learn what was withdrawn there, so that none of that goes out again."""
    link = Link(store, remote, to_push=True, seconds=seconds)
    link.fetch(hints.notices)
    notices = Store(store.repository, hints.notices).withdrawals
    labelled = [(notice, notice.label.witnesses) for notice in notices if notice.label and not notice.origin.is_fork]
    # The remote may hold copies of these sessions that this clone never saw.
    if untold := [key for notice, keys in labelled if notice.tail not in link.held for key in keys]:
        link.fetch(hints.holding(untold))
    if labelled:
        Store(store.repository, hints.holding(key for _, keys in labelled for key in keys)).withdraw()
    return link


def send(link: Link, pushed: Mapping[str, str | None], also: Iterable[StoredBundle] = ()) -> Sent:
    """Send the withdrawals that the remote lacks, and own evidence for some commits, each with its branch's name."""
    store = Store(link.repository)
    bundles = {entry.tail: entry for entry in outgoing(store, link, pushed, also)}
    changed = link.push({name: entry.commit for name, entry in bundles.items()}, withdrawals_for(store, link))
    withdrawn = {refs.parts(name)[0] for name in changed if name not in bundles}
    return Sent([bundles[name] for name in changed if name in bundles], len(withdrawn))
