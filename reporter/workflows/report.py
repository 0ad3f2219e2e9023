"""`reporter report` and `reporter collect`: from what a run left behind to a bundle, and the folder for it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reporter.checks.cited_edits import cited_edits
from reporter.checks.rule import all_rules
from reporter.collect.collector import CodeSubject, Options, collect
from reporter.collect.inputs.latest import find_latest
from reporter.collect.manifest import manifest_among
from reporter.git.ignore import would_be_committed
from reporter.git.program import Repository
from reporter.git.working_tree import code_state
from reporter.model.bundle import Bundle
from reporter.model.change import GIT
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.model.redaction import RedactOptions, strictest
from reporter.model.team_rules import distinct
from reporter.sources.source import Source
from reporter.storage.config import load_config

LATEST_FOLDER = Path("evidence", "latest")


def options_for(folder: Path, session: str | None = None) -> Options:
    """Say how to collect for a bundle in this folder. Its repository's settings hold, and the working folder's."""
    there, here = load_config(folder), load_config(Path.cwd())
    redact = RedactOptions.of_all(filter(None, [there.redact, here.redact]))  # A folder may have no settings at all.
    return replace(options_under([there, here]), session=session, redact=redact)


def options_under(configs: Sequence[RepoConfig]) -> Options:
    """Collect as all these settings ask. Where they differ, the strictest holds."""
    return Options(
        prompts=strictest(*(config.prompts for config in configs)),
        redact=RedactOptions.of_all(config.redact for config in configs),
        excerpted=cited_edits if all(config.edit_excerpts for config in configs) else None,
        team_rules=distinct(rule for config in configs for rule in config.assertions),
        test_commands=list(dict.fromkeys(glob for config in configs for glob in config.test_commands)),
        known_rules=list(all_rules()),
    )


def latest_session(session: str | None, tell: Callable[[str], None]) -> tuple[list[Path], str | None]:
    """Give the files and the id of this project's newest session."""
    if session:
        raise ReporterError("--latest and --session both choose a session.", "Give one of them.")
    found = find_latest(Path.cwd(), Path.home(), os.environ)
    tell(found.description)
    return found.inputs, found.session


def folder_for(inputs: list[Path], output: Path | None) -> Path:
    if not inputs:
        raise ReporterError(
            "There is nothing to read.", "Name files, a folder or a manifest, or use --branch or --latest."
        )
    manifest = manifest_among(inputs)
    if not (folder := output or (manifest and manifest.parent)):
        raise ReporterError("There is no folder to write to.", "Name one with -o, such as -o evidence/my-run.")
    return folder


def collect_run(inputs: list[Path], options: Options, show: Callable[[str], None]) -> tuple[Bundle, list[Path]]:
    """Give the bundle, and those of its raw files that git would commit."""
    files: list[Path] = []

    def begin(source: Source) -> None:
        files.extend(filter(None, [source.path]))
        show(f"Reading {source.name} ({source.size / 1e6:,.0f} MB)")

    bundle = collect(inputs, replace(options, progress=begin))
    return bundle, would_be_committed(files)


def working_tree(folder: Path, *, required: bool) -> CodeSubject | None:
    from reporter.collect.branch.checked_out import WorkingTreeSubject  # 60 ms that only --commit and --latest need.

    if state := code_state(folder, GIT, "collection"):
        return WorkingTreeSubject(Repository.at(folder), state)
    if required:
        raise ReporterError(f"{folder} is in no git repository with a commit.", "Run --commit inside the project.")
    return None
