"""Stores a branch's bundle in git, and sends it along with a push."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from reporter.git import transfer
from reporter.git.entries import Copy, StoredBundle
from reporter.git.outgoing import outgoing
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.git.withheld import Withheld
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from reporter.redact.last_scan import refuse_leaks


def store_bundle(repository: Repository, bundle: Bundle, *, unattended: bool = False) -> StoredBundle:
    """Keep a branch's bundle as this clone's own. `unattended` is for a hook, which must not undo a withdrawal."""
    if not (change := bundle.evidence.records.change):
        raise ReporterError("Only a branch's bundle is stored in git.", "Make one with `reporter report --branch`.")
    if bundle.images:
        raise ReporterError("A bundle that is stored in git cannot keep images.", "Write it to a folder with -o DIR.")
    label, withheld = Label.of(change, datetime.now(UTC)), Withheld(repository)
    if unattended and withheld.any_of(label.witnesses):
        problem = "No report is shared: it would hold a session of a bundle that you withdrew."
        raise ReporterError(problem, "When it may be shared again, run `reporter report --branch`.")
    refuse_leaks(bundle)
    entry = Store(repository).keep(bundle.data, label)
    withheld.release(label.witnesses)
    return entry


def push_evidence(
    repository: Repository, remote: str, pushed: Mapping[str, str | None], also: Iterable[StoredBundle] = ()
) -> list[StoredBundle]:
    """Send this clone's own evidence for some commits, each given with its branch's name. Returns what was new."""
    return [copy for copy in send(Store(repository), remote, pushed, also) if isinstance(copy, StoredBundle)]


def send(store: Store, remote: str, pushed: Mapping[str, str | None], also: Iterable[StoredBundle] = ()) -> list[Copy]:
    return transfer.push(store, remote, outgoing(store, remote, pushed, also))
