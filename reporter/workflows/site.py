"""`reporter site`: the bundles in folders and in git, with the releases that git shows."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from reporter.checks.release.release_log import NOT_MERGED
from reporter.git.entries import StoredBundle
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.model.config import RepoConfig
from reporter.model.selection import retells
from reporter.publish.pages import Look
from reporter.publish.site import Published, bundles_in, publish
from reporter.storage.files import own_temporary_folder
from reporter.storage.located import BundleFile
from reporter.workflows.check.committed import EVIDENCE_FOLDER
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.settings import ConfigFile, ConfigFiles
from reporter.workflows.release import clone
from reporter.workflows.release.placing import Placed
from reporter.workflows.release.settings import settings_for_releases
from reporter.workflows.release.survey import HistorySurvey


def publish_site(
    evidence: Path | None,
    target: Path,
    look: Look,
    allow_inconsistent: bool,
    show: Callable[[str], None],
    note: Callable[[str], None],
    on_compile: Callable[[], None] | None = None,
) -> Published:
    """Given a folder, it takes of the stored evidence only what the releases rest on."""
    repository = Repository.around(evidence or Path())
    settings, setting = settings_for_releases(repository, evidence, None, note)
    config = setting.config if setting else RepoConfig()
    with own_temporary_folder(), ExitStack() as stack:
        if evidence:
            bundles = bundles_in(evidence)
        else:
            found = stack.enter_context(all_evidence([], note, required=not config.release_tags))
            bundles = [replace(bundle, name=bundle.name.split(f"{EVIDENCE_FOLDER}/", 1)[-1]) for bundle in found]
        bundles = [_under_its_settings(bundle, settings, setting) for bundle in bundles]
        placed = Placed(bundles, clone.planned(config, (release.name for release in config.releases)))
        retold = {}
        if (not evidence or config.release_tags) and repository:
            show("Reading the history")
            store = Store(repository)
            placed = HistorySurvey(store, setting, stack, on_compile).of_everything(bundles)
            retold = {**_retold(store, placed.bundles), **placed.joined}
        lacks = (text for log in placed.logs if log.commit or log.lack for text in (log.lack, *log.doubts) if text)
        for lack in dict.fromkeys(lacks):
            note(lack)
        return publish(placed.bundles, target, config, look, placed.logs, retold, allow_inconsistent, show)


def _under_its_settings(bundle: BundleFile, settings: ConfigFiles, of_the_site: ConfigFile | None) -> BundleFile:
    nearest = None if bundle.stored else settings.at(bundle.file.parent)
    is_another = nearest and nearest.file != (of_the_site and of_the_site.file)
    return replace(bundle, config=nearest.config) if nearest and is_another else bundle


def _retold(store: Store, bundles: list[BundleFile]) -> dict[str, str]:
    """Map each merged branch's bundle to a later one that tells the same work, unless it shipped in another release."""
    places = {bundle.name: bundle.place for bundle in bundles if bundle.stored and bundle.place != NOT_MERGED}
    own_runs = {bundle.name for bundle in bundles if bundle.title}
    later: defaultdict[str, list[StoredBundle]] = defaultdict(list)
    retold = {}
    for entry in (entry for entry in reversed(store.entries) if entry.name in places and entry.label.witnesses):
        newer = (other for other in later[entry.label.witnesses[0]] if retells(other.label, entry.label))
        if place := places[entry.name]:  # A release's own run would swallow the row of every change.
            newer = (other for other in newer if places[other.name] == place and other.name not in own_runs)
        if other := next(newer, None):
            retold[entry.name] = other.name
        else:
            for witness in entry.label.witnesses:
                later[witness].append(entry)
    return retold
