"""From what was read of git to release logs. Every text of git's is redacted here, before it is cut or quoted."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property

from reporter.checks.change import trailers
from reporter.checks.change.weakened import weakened_findings
from reporter.checks.release.release_log import UNRELEASED, ReleasedChange, ReleaseLog
from reporter.checks.rule import Finding
from reporter.facts.diff.change import Revision
from reporter.git.history import trailers_in
from reporter.git.working_tree import readable_name
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.roles import is_source, role
from reporter.model.weakening import Weakening
from reporter.workflows.release.changes import GitChange
from reporter.workflows.release.reading import ReleaseReader
from reporter.workflows.release.shelf import Group
from reporter.workflows.release.spans import ReleaseSpan

_LATEST_SECOND = 253_402_300_799
_FORGES_MERGE = re.compile(r"Merge (?:pull request (#\d+) from \S+|branch '.+' into '.+')")

Mask = Callable[[str], str]


def waivers_of(change: GitChange, reading: ReleaseReader, unwaivable: Collection[str]) -> dict[str, str]:
    return trailers.granted(trailers_in(*(reading.texts[commit].message for commit in change.commits)), unwaivable)


def masked_reasons(waivers: Mapping[str, str], mask: Mask) -> dict[str, str]:
    return {rule: mask(reason) for rule, reason in waivers.items()}


@dataclass(frozen=True)
class LogWriter:
    reading: ReleaseReader
    names: Mapping[Group, str]
    """The name under which each group of bundles is judged."""
    unwaivable: Collection[str]

    def logs(self, mask: Mask) -> Iterator[ReleaseLog]:
        for span, changes, runs in zip(self.reading.wanted, self.reading.changes, self.reading.runs, strict=True):
            yield ReleaseLog(
                name=mask(span.tag.name) if span.tag else UNRELEASED,
                tagged=span.tag is not None,
                commit=span.tip,
                date=_day(span.tag.made_at) if span.tag else None,
                previous=mask(span.previous.name) if span.previous else None,
                twins=tuple(mask(twin.name) for twin in span.twins),
                start=mask(span.previous.name) if span.previous else self._first_commit(span),
                changes=tuple(self._change(change, mask) for change in reversed(changes)),
                runs=tuple(self.names[group] for group in runs),
            )

    def _first_commit(self, span: ReleaseSpan) -> str | None:
        roots = (commit for commit in span.commits if not self.reading.spans.graph[commit] and commit != span.tip)
        return min(roots, default="")[:12] or None

    def _change(self, change: GitChange, mask: Mask) -> ReleasedChange:
        reading, match = self.reading, change.match
        telling = (commit for commit in change.line if change.diff.keys() & reading.diffs[commit].keys())
        main = next(telling, change.line[0])
        series = change.line if change.kind == "series" else ()
        waivers = masked_reasons(waivers_of(change, reading, self.unwaivable), mask)
        return ReleasedChange(
            kind=change.kind,
            commit=main,
            subject=mask(self._subject(main)),
            date=_day(reading.texts[change.line[-1]].committed_at),
            series=tuple((commit, mask(self._subject(commit))) for commit in series),
            required=tuple(mask(path) for path in change.diff if path in reading.required),
            evidence=self.names[reading.groups[change]] if match else None,
            fit=match.fit if match else None,
            differing=tuple(map(mask, match.differing)) if match else (),
            reverted_by=change.undone_by.line[0] if change.undone_by else None,
            reverts=change.undoes.line[0] if change.undoes else None,
            waivers=tuple(waivers.items()),
            weakened=tuple(trailers.waived(_masked(self._weakenings.get(change, []), mask), waivers)),
        )

    def _subject(self, commit: str) -> str:
        """A forge's merge says only which branch it merged, and has the request's title below."""
        text = self.reading.texts[commit]
        title, found = text.body.strip().partition("\n")[0], _FORGES_MERGE.fullmatch(text.subject)
        if found and title and not trailers_in(title):
            return f"{title} ({found[1]})" if found[1] else title
        return text.subject or "(no subject)"

    @cached_property
    def _weakenings(self) -> dict[GitChange, list[Weakening]]:
        wanted = [change for changes in self.reading.changes for change in changes if _is_to_be_read(change)]
        if not wanted:
            return {}
        from reporter.facts.diff.weakened import weakenings  # Its parsers take 0.1 s to load.

        return {change: weakenings(self._revisions(change)) for change in wanted}

    def _revisions(self, change: GitChange) -> Iterator[Revision]:
        for path, blobs in change.diff.items():
            before, after = (self.reading.contents.read(blob, MAX_SOURCE_BYTES) for blob in blobs)
            if (before is not None or not blobs[0]) and (after is not None or not blobs[1]):
                yield Revision(blobs[0] and readable_name(path), blobs[1] and readable_name(path), before, after)


def _is_to_be_read(change: GitChange) -> bool:
    """Say whether it could have weakened a test, and its evidence has not looked."""
    match = change.match
    if change.undone_by or change.undoes or (match and match.found.entry and match.fit in ("same change", "same edit")):
        return False
    return any(before and _may_hold_tests(path) for path, (before, _) in change.diff.items())


def _may_hold_tests(path: str) -> bool:
    return role(path) == "test" or path.endswith(".rs") or "config" in path or not is_source(path)


def _masked(weakenings: list[Weakening], mask: Mask) -> Iterator[Finding]:
    def masked(found: Weakening) -> Weakening:
        texts = {"path": mask(found.path), "test": found.test and mask(found.test), "what": mask(found.what)}
        return found.model_copy(update=texts | {"scope": list(map(mask, found.scope))})

    return (replace(finding, citations=()) for finding in weakened_findings(map(masked, weakenings)))


def _day(second: int) -> date:
    return datetime.fromtimestamp(min(max(second, 0), _LATEST_SECOND), UTC).date()
