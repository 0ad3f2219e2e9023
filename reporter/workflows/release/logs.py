"""From what was read of git to release logs. Every text of git's is redacted here, before it is cut or quoted."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from reporter.checks.change import trailers
from reporter.checks.change.weakened import weakened, weakened_findings
from reporter.checks.release.release_log import GrantedWaiver, ReleasedChange, ReleaseLog
from reporter.checks.rule import Finding
from reporter.git.graph import Tag
from reporter.git.history import trailers_in
from reporter.model.config import Release, RepoConfig
from reporter.model.packages import language_of
from reporter.model.roles import holds_tests, is_source
from reporter.model.weakening import Weakening
from reporter.storage.located import BundleFile
from reporter.workflows.release.changes import GitChange
from reporter.workflows.release.labelled import Group
from reporter.workflows.release.reading import ReleaseReader
from reporter.workflows.release.spans import ReleaseSpan
from reporter.workflows.release.waivers import Mask, masked_waivers, named_changes, reasons
from reporter.workflows.release.weakenings import Weakened, weakened_by

_LATEST_SECOND = 253_402_300_799
_FORGES_MERGE = re.compile(r"Merge (?:pull request (#\d+) from \S+|branch '.+' into '.+')")


def unjudged_log(tag: Tag, mask: Mask) -> ReleaseLog:
    return ReleaseLog(mask(tag.name), True, tag.commit, _moment(tag.made_at).date(), is_judged=False)


@dataclass(frozen=True)
class LogWriter:
    reading: ReleaseReader
    span: ReleaseSpan
    changes: list[GitChange]
    """Oldest first."""
    waivers: Mapping[GitChange, list[GrantedWaiver]]
    runs: list[Group]
    files: Mapping[Group, BundleFile]
    """The file as which each group of bundles is judged."""
    config: RepoConfig

    def log(self, mask: Mask) -> ReleaseLog:
        span, terms = self.span, self.config.release(self.span.name) or Release(name="")
        shipped = [change for change in self.changes if change.diff and not (change.undone_by or change.undoes)]
        times = (self.reading.texts[change.line[-1]].committed_at for change in self.changes if change.diff)
        named = {signoff.commit: self._commit(signoff.commit) for signoff in terms.signoffs if signoff.commit}
        return ReleaseLog(
            name=mask(span.name),
            tagged=span.tag is not None,
            commit=span.tip,
            date=_moment(span.tag.made_at).date() if span.tag else None,
            previous=mask(span.previous.name) if span.previous else None,
            twins=tuple(mask(twin.name) for twin in span.twins),
            start=self._start(mask),
            changes=tuple(self._change(change, mask) for change in reversed(self.changes)),
            runs=tuple(self.files[group].name for group in self.runs),
            run_was_withdrawn=span.tip in self.reading.withdrawn_runs,
            test_files={path: mask(posixpath.dirname(path) or ".") for path in self._test_files},
            languages=frozenset(
                str(language_of(path)) for change in shipped for path in change.diff if is_source(path)
            ),
            changed_at=max(map(_moment, times), default=None),
            named_commits={written: commit for written, commit in named.items() if commit},
            unmatched_waivers=frozenset(
                waiver.change for waiver in terms.waivers if not named_changes(waiver, self.changes)
            ),
        )

    def _commit(self, written: str) -> str | None:
        """An annotated tag's own id, which `git rev-parse TAG` prints, stands for its commit."""
        if self.span.tip.startswith(written):
            return self.span.tip
        found = self.reading.contents.header(f"{written}^{{commit}}")
        return found.id if found else None

    def _start(self, mask: Mask) -> str | None:
        """A run is stored as evidence of a change, so it must be measured from other files than the release has."""
        previous, line = self.span.previous, self.reading.spans.line(self.span.tip)
        if previous and self._differs(previous.commit):
            return mask(previous.name)
        # The first release is measured from the oldest commit that will do, and any other from the nearest.
        return next((commit[:12] for commit in (line if previous else [*line][::-1]) if self._differs(commit)), None)

    def _differs(self, commit: str) -> bool:
        own, other = (self.reading.contents.header(f"{tip}^{{tree}}") for tip in (self.span.tip, commit))
        return own != other

    @cached_property
    def _test_files(self) -> list[str]:
        return list(filter(holds_tests, self.reading.repository.tree(self.span.tip))) if self.runs else []

    @cached_property
    def _weakened(self) -> dict[GitChange, Weakened]:
        found: dict[GitChange, Weakened] = {}
        for change in reversed(self.changes):
            own = self.files[self.reading.groups[change]] if change.match and change.match.fit != "other code" else None
            found[change] = weakened_by(change, own, found, self.span.tip, self.reading.contents)
        return found

    def _change(self, change: GitChange, mask: Mask) -> ReleasedChange:
        reading, match, tests = self.reading, change.match, self._weakened[change]
        telling = (commit for commit in change.line if change.diff.keys() & reading.diffs[commit].keys())
        main = next(telling, change.line[0])
        series = change.line if change.kind == "series" else ()
        waivers, back = masked_waivers(self.waivers[change], mask), list(_masked(tests.restored, mask))
        return ReleasedChange(
            kind=change.kind,
            commit=main,
            subject=mask(self._subject(main)),
            date=_moment(reading.texts[change.line[-1]].committed_at).date(),
            series=tuple((commit, mask(self._subject(commit))) for commit in series),
            required=tuple(mask(path) for path in change.diff if path in reading.required),
            evidence=self.files[reading.groups[change]].name if match else None,
            fit=match.fit if match else None,
            differing=tuple(map(mask, match.differing)) if match else (),
            reverted_by=change.undone_by.line[0] if change.undone_by else None,
            reverts=change.undoes.line[0] if change.undoes else None,
            waivers=waivers,
            weakened=tuple(trailers.waived(_findings(_masked(tests.unrecorded, mask)), reasons(waivers))),
            restored=tuple(finding.message for finding in (*map(weakened, back), *weakened_findings(back))),
            lost_tests=(*(mask(lost.test) for lost in tests.lost if lost.test), *tests.words_of_settings),
            has_code=bool(change.diff),
            was_withdrawn=reading.had_withdrawn_evidence(change),
        )

    def _subject(self, commit: str) -> str:
        """A forge's merge says only which branch it merged, and has the request's title below."""
        text = self.reading.texts[commit]
        title, found = text.body.strip().partition("\n")[0], _FORGES_MERGE.fullmatch(text.subject)
        if found and title and not trailers_in(title):
            return f"{title} ({found[1]})" if found[1] else title
        return text.subject or "(no subject)"


def _masked(weakenings: Iterable[Weakening], mask: Mask) -> Iterator[Weakening]:
    for found in weakenings:
        texts = {"path": mask(found.path), "test": found.test and mask(found.test), "what": mask(found.what)}
        yield found.model_copy(update=texts | {"scope": list(map(mask, found.scope))})


def _findings(weakenings: Iterable[Weakening]) -> Iterator[Finding]:
    return (replace(finding, citations=()) for finding in weakened_findings(weakenings))


def _moment(second: int) -> datetime:
    return datetime.fromtimestamp(min(max(second, 0), _LATEST_SECOND), UTC)
