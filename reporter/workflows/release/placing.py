"""Gives each bundle the release that it shipped in, and the waivers under which it is judged."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from reporter.checks.release.release_log import GrantedWaiver, ReleaseLog
from reporter.checks.release.rules import RELEASE_FAILED
from reporter.git.store import Store
from reporter.model.config import RepoConfig
from reporter.storage.located import BundleFile
from reporter.workflows.release.changes import GitChange
from reporter.workflows.release.labelled import Group, LabelledBundle, as_groups, unpack
from reporter.workflows.release.logs import LogWriter
from reporter.workflows.release.reading import ReleaseReader
from reporter.workflows.release.waivers import granted_waivers, reasons


@dataclass(frozen=True)
class Placed:
    bundles: list[BundleFile]
    """Those that were given, and the stored ones that the releases rest on, each with its place and its waivers."""
    logs: list[ReleaseLog] = field(default_factory=list)
    """Oldest first."""
    landed: Collection[str] = ()
    """Those of the given stored bundles whose change is in the history."""
    joined: Mapping[str, str] = field(default_factory=dict)
    """For each bundle that counts only together with others, the name of them all."""


def log_writers(
    reading: ReleaseReader, bundles: Sequence[BundleFile], config: RepoConfig, store: Store, stack: ExitStack
) -> list[LogWriter]:
    """Give one for each release that was read. The bundles that they rest on stay unpacked as long as `stack`."""
    parts = []
    for span, changes, runs in zip(reading.wanted, reading.changes, reading.runs, strict=True):
        terms = config.release(span.name)
        waivers = granted_waivers(changes, reading.texts, terms.waivers if terms else (), config.unwaivable)
        parts.append((span, changes, waivers, _counting(runs, waivers, reading.groups)))
    groups = [*reading.groups.values(), *(group for *_, runs in parts for group in runs)]
    by_name = {bundle.name: bundle for bundle in bundles}
    files = {group: by_name[group[0].name] for group in groups if not group[0].entry}
    files |= unpack(groups, store, reading.contents, stack)
    return [LogWriter(reading, *part, files, config) for part in parts]


def placed_in(logs: list[ReleaseLog], writers: Sequence[LogWriter], bundles: Sequence[BundleFile]) -> Placed:
    files = writers[0].files if writers else {}
    found = {bundle.name: bundle for bundle in (*files.values(), *bundles)}
    waived = [(log.name, _waived_in(log, writer)) for log, writer in zip(logs, writers, strict=True)]
    # The oldest release comes last, so that a change which was picked twice is shown where it first shipped.
    for release, own in reversed(waived):
        for name in own.keys() & found.keys():
            found[name] = replace(found[name], place=release, waivers={**found[name].waivers, **own[name]})
    for log, writer in zip(logs[::-1], writers[::-1], strict=True):
        for name, run in _named_runs(writer).items():
            if name in found and writer.reading.is_a_releases_own(run):  # Its first commit would describe it wrongly.
                found[name] = replace(found[name], title=f"{log.name} as a whole")
    # A report shows all that was waived for it, and a release's answer rests on that release's waivers alone.
    again = [
        replace(found[name], waivers=waivers, only_for=release)
        for release, own in waived
        for name, waivers in own.items()
        if name in found and waivers.keys() != found[name].waivers.keys()
    ]
    alone = {file.name for file in files.values()}
    joined = {member.name: file.name for group, file in files.items() for member in group if member.name not in alone}
    return Placed([*found.values(), *again], logs, joined=joined)


def _counting(
    runs: list[LabelledBundle], waivers: Mapping[GitChange, list[GrantedWaiver]], groups: Mapping[GitChange, Group]
) -> list[Group]:
    """Evidence whose failure is waived as a whole would spoil each run that is judged together with it."""
    waived = (change for change, own in waivers.items() if any(waiver.rule == RELEASE_FAILED.id for waiver in own))
    set_aside = {member for change in waived for member in groups.get(change, ())}
    return as_groups([bundle for bundle in runs if bundle not in set_aside])


def _named_runs(writer: LogWriter) -> dict[str, LabelledBundle]:
    """Give each run by its name, and the first of a group also by the name of them all."""
    groups = {writer.files[group].name: group[0] for group in writer.runs}
    return groups | {run.name: run for group in writer.runs for run in group}


def _waived_in(log: ReleaseLog, writer: LogWriter) -> dict[str, dict[str, str]]:
    """Give the waivers of each bundle of a release. A run of the whole has those of every change."""
    waived = dict.fromkeys(_named_runs(writer), reasons(waiver for change in log.changes for waiver in change.waivers))
    for change, logged in zip(reversed(writer.changes), log.changes, strict=True):
        if logged.evidence:
            members = (member.name for member in writer.reading.groups[change])
            waived |= dict.fromkeys([logged.evidence, *members], reasons(logged.waivers))
    return waived
