"""The bundles that a command means, wherever they lie."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from reporter.git.entries import StoredBundle
from reporter.git.store import Store
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.selection import latest
from reporter.storage.files import find_bundles
from reporter.storage.located import BundleFile
from reporter.workflows.check.bundle_check import in_folder
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.stored import note_damage


class _AllWithdrawn(BundleFile):
    """It fails a check, but lets a site be built, which would otherwise go on showing what was withdrawn."""

    def load(self) -> Bundle:
        raise ReporterError("The stored evidence was withdrawn, and this clone holds no other.")


@contextmanager
def all_evidence(
    paths: Sequence[Path], note: Callable[[str], None], *, required: bool = True
) -> Iterator[list[BundleFile]]:
    """Those at some paths, which may be stored bundles' names.

    With none: what is committed in the usual folder, and each branch's latest stored bundles. A fork's are left out.
    """
    entries = {path: entry for path in paths if (entry := _stored_as(path))}
    damaged = []
    if paths:
        files = find_bundles(path for path in paths if path not in entries)
        store, stored = Store.at(Path()) if entries else None, list(entries.values())
    else:
        store = Store.at(Path())
        files = find_bundles(default_folders(store.repository.root), required=False)
        stored = latest(store.entries)
        damaged = [damage for damage in store.damaged if not damage.origin.is_fork]
        note_damage([damage for damage in store.damaged if damage.origin.is_fork], note)
        if required and not files and not stored and not damaged:
            if any(not copy.origin.is_fork for copy in store.withdrawals):
                yield [_AllWithdrawn("withdrawn", Path(), True, "it was withdrawn")]
                return
            cure = "Get what was pushed with `reporter fetch`, or make a bundle with `reporter report --branch`."
            if store.from_forks:
                cure = "A fork's counts only for its branch: check that out, and give --against."
            raise ReporterError("This clone holds no evidence of its own or of its remote.", cure)
    if not store:
        yield list(map(in_folder, files))
        return
    with store.unpacked(stored) as unpacked:
        yield [
            *map(in_folder, files),
            *unpacked,
            *(BundleFile(damage.id, Path(), True, damage.problem) for damage in damaged),
        ]


def _stored_as(path: Path) -> StoredBundle | None:
    """A file of that name comes first, and a name that fits nothing is reported as a path."""
    if len(path.parts) == 1 and not path.exists():
        with suppress(ReporterError):
            found = Store.at(Path()).named(path.name)
            return found if isinstance(found, StoredBundle) else None
    return None
