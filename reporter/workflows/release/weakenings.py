"""The tests that a release's changes weakened, and which of them a later change put back."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from reporter.facts.diff.change import Revision, too_large
from reporter.git.contents import Contents
from reporter.git.graph import Diff
from reporter.git.working_tree import readable_name
from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import is_source, role
from reporter.model.weakening import Weakening
from reporter.storage.located import BundleFile
from reporter.workflows.release.changes import GitChange


class Weakened(NamedTuple):
    unrecorded: Sequence[Weakening] = ()
    """Those that only the diff shows, since no evidence has read it."""
    restored: Sequence[Weakening] = ()
    lost: Sequence[Weakening] = ()

    @property
    def words_of_settings(self) -> list[str]:
        """List the words by which its loosened settings may leave a test out."""
        texts = (weakening.after.text for weakening in self.lost if weakening.after and not weakening.test)
        return [word for text in texts for word in re.findall(r"[\w./-]{4,}", text)]


def weakened_by(
    change: GitChange, evidence: BundleFile | None, later: Mapping[GitChange, Weakened], tip: str, contents: Contents
) -> Weakened:
    """`later` are the changes between it and the release's tip, the newest first."""
    if change.undone_by or change.undoes or not any(map(_may_hold_tests, change.diff)):
        return Weakened()
    is_read = evidence and evidence.stored and change.match and change.match.fit in ("same change", "same edit")
    could_weaken = any(before and _may_hold_tests(path) for path, (before, _) in change.diff.items())
    unrecorded = _weakenings(change.diff, contents) if could_weaken and not is_read else []
    found = [*unrecorded, *(_recorded(evidence) if evidence else ())]
    back = _back_at(tip, found, change, later, contents) if found else set()
    left_out = [word for since in later.values() for word in since.words_of_settings] if back else []
    restored = [
        weakening
        for weakening in found
        if _key(weakening) in back and not any(word in f"{weakening.path} {weakening.title}" for word in left_out)
    ]
    return Weakened(unrecorded, restored, lost=[weakening for weakening in found if weakening not in restored])


def _recorded(evidence: BundleFile) -> list[Weakening]:
    with suppress(ReporterError, OSError):  # Its own check reports it as unreadable.
        # Few bundles have any, and a search of the bytes spares the others a second parse.
        if b'"weakenings"' in evidence.file.read_bytes() and (change := evidence.load().evidence.records.change):
            return change.weakenings
    return []


def _back_at(
    tip: str, found: Sequence[Weakening], change: GitChange, later: Iterable[GitChange], contents: Contents
) -> set[tuple[str, str]]:
    """A test is back if going from the release to the change would weaken it, and it asks all that it did before."""
    names = {weakening.test.encode() for weakening in found if weakening.test}
    own = {path for path in change.diff if _may_hold_tests(path)}
    left: Diff = {}
    for other in later:
        left |= {path: blobs for path, blobs in other.diff.items() if path in own or role(path) == "test"}
    now = {path: contents.blob(tip, path) for path in left}
    # It may have come back in another file.
    touched = [path for path in left if path in own or _names_any(contents.read(now[path], MAX_SOURCE_BYTES), names)]
    if not touched:
        return set()
    sides = {path: change.diff.get(path, (left[path][0], left[path][0])) for path in touched}
    backwards = {path: (now[path], sides[path][1]) for path in touched}
    forwards = {path: change.diff[path] for path in own} | {path: (sides[path][0], now[path]) for path in touched}
    altered = _asking_else(forwards, contents)
    return {_key(found) for found in _weakenings(backwards, contents) if (found.test or found.path) not in altered}


def _asking_else(diff: Diff, contents: Contents) -> set[str]:
    """Name the tests and the settings that are weakened, and the tests that expect something else."""
    from reporter.facts.diff.changed_tests import changed_tests
    from reporter.facts.diff.survey import Survey
    from reporter.facts.diff.weakened import weakenings_in

    survey = Survey(_revisions(diff, contents))
    weakened = {weakening.test or weakening.path for weakening in weakenings_in(survey)}
    return weakened | {test.was or test.name for test in changed_tests(survey) if test.expects_else}


def _key(weakening: Weakening) -> tuple[str, str]:
    return weakening.title, "" if weakening.test else weakening.what


def _names_any(text: bytes | None, names: Iterable[bytes]) -> bool:
    return any(name in (text or b"") for name in names)


def _weakenings(diff: Diff, contents: Contents) -> list[Weakening]:
    from reporter.facts.diff.weakened import weakenings  # Its parsers take 0.1 s to load.

    return weakenings(_revisions(diff, contents))


def _revisions(diff: Diff, contents: Contents) -> Iterator[Revision]:
    for path, blobs in sorted(diff.items()):
        before, after = (contents.read(blob, MAX_SOURCE_BYTES) for blob in blobs)
        if role(path) == "test":
            before, after = (
                too_large(blob) if blob and data is None else data
                for blob, data in zip(blobs, (before, after), strict=True)
            )
        if any(blobs) and (before is not None or not blobs[0]) and (after is not None or not blobs[1]):
            yield Revision(blobs[0] and readable_name(path), blobs[1] and readable_name(path), before, after)


def _may_hold_tests(path: str) -> bool:
    return role(path) == "test" or path.endswith(".rs") or "config" in path or not is_source(path)
