"""`reporter site`: the bundles in folders and in git, with the releases that git shows."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.model.config import RepoConfig
from reporter.publish.pages import Look
from reporter.publish.site import Published, bundles_for, publish
from reporter.storage.files import own_temporary_folder
from reporter.workflows.check.committed import EVIDENCE_FOLDER
from reporter.workflows.check.everything import all_evidence
from reporter.workflows.check.settings import ConfigFiles
from reporter.workflows.release import clone
from reporter.workflows.release.survey import HistorySurvey, Placed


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
    start = evidence or Path()
    setting = ConfigFiles().at(start)
    config = setting.config if setting else RepoConfig()
    with own_temporary_folder(), ExitStack() as stack:
        if evidence:
            bundles = bundles_for(evidence, target)
        else:
            found = stack.enter_context(all_evidence([], note, required=not config.release_tags))
            bundles = [replace(each, name=each.name.split(f"{EVIDENCE_FOLDER}/", 1)[-1]) for each in found]
        placed = Placed(bundles, clone.planned(config, (each.name for each in config.releases)))
        if (not evidence or config.release_tags) and (repository := Repository.around(start)):
            show("Reading the history")
            placed = HistorySurvey(Store(repository), setting, stack, on_compile).of_everything(bundles)
        for lack in dict.fromkeys(text for log in placed.logs if log.commit or log.lack for text in log.lacks):
            note(lack)
        return publish(
            placed.bundles, target, config, look, logs=placed.logs, allow_inconsistent=allow_inconsistent, progress=show
        )
