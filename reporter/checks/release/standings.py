"""Gives each release its own bundles and terms, so that its answer is the same alone and beside the others."""

from collections.abc import Mapping, Sequence

from reporter.checks.grouping import grouped
from reporter.checks.release import unmatched
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.checks.release.superseding import loose_ends, replacements
from reporter.model.config import Release, RepoConfig
from reporter.model.errors import ReporterError, did_you_mean


def standings(
    summaries: Sequence[Summary], config: RepoConfig, logs: Sequence[ReleaseLog] = ()
) -> list[ReleaseStanding]:
    """List them oldest first: those of reporter.yaml in its order, the others by their evidence, then git's."""
    bundles = _AllBundles(summaries, config, {log.name: log for log in logs})
    names = dict.fromkeys([*(release.name for release in config.releases), *bundles.members])
    return [bundles.standing(name) for name in (*(name for name in names if name not in bundles.logs), *bundles.logs)]


def standing_of(
    name: str, summaries: Sequence[Summary], config: RepoConfig, logs: Sequence[ReleaseLog] = ()
) -> ReleaseStanding:
    releases = {release.name: release for release in standings(summaries, config, logs)}
    if name not in releases:
        cure = "Name it in a manifest or under `releases` in reporter.yaml. If it is a tag, set `release_tags` there."
        raise ReporterError(f"There is no release `{name}`.", did_you_mean(name, releases) or cure)
    return releases[name]


class _AllBundles:
    """Each release takes its own bundles from these."""

    def __init__(self, summaries: Sequence[Summary], config: RepoConfig, logs: Mapping[str, ReleaseLog]) -> None:
        self.logs, self._config = logs, config
        self._judged_again = grouped(summaries, lambda summary: summary.only_for)
        reports = self._judged_again.pop(None, [])
        self._by_name, self._replacements = {summary.name: summary for summary in reports}, list(replacements(reports))
        self._loose_ends = loose_ends(reports)
        naming = sorted((summary for summary in reports if summary.release), key=lambda summary: summary.age)
        self.members = grouped(naming, lambda summary: str(summary.release))

    def standing(self, name: str) -> ReleaseStanding:
        log, config = self.logs.get(name), self._config
        own = {summary.name: summary for summary in self._judged_again.get(name, ())}
        by_name = self._by_name | own if own else self._by_name
        shipped = log.evidence if log and log.commit else None

        def belongs(summary: Summary) -> bool:
            """One that names no release and no code is a correction, and holds wherever it is needed."""
            if shipped is not None and (summary.stored or (summary.is_tied and not summary.release)):
                return summary.name in shipped
            return summary.release in (name, None)

        members = [by_name[summary.name] for summary in self.members.get(name, ()) if belongs(summary)]
        replaced = {
            old
            for new, old in self._replacements
            # A later pass that names no release has nothing to correct in a pass that shipped.
            if belongs(new) and (new.release or not (new.passes and by_name[old].passes))
        }
        named = {*(summary.name for summary in members), *(shipped or ())}
        known = {*self.members, *(log.listed_tags if log else ())}
        unknown = (other for other in config.releases if other.name not in known)
        return ReleaseStanding(
            terms=config.release(name) or Release(name=name),
            current=[summary for summary in members if summary.name not in replaced],
            superseded=[summary for summary in members if summary.name in replaced],
            coverage=Coverage(log, by_name, replaced, config.unwaivable) if log else None,
            around=[
                *unmatched.misspelt_releases(name, unknown),
                *(finding for bundle, finding in self._loose_ends.items() if bundle in named),
            ],
            listed="itself" if config.release(name) else "beside others" if config.releases else "alone",
        )
