"""Finds the test runs that could fail a CI workflow before a change, and no longer can."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from reporter.facts.diff.change import Revision
from reporter.facts.diff.ci_steps import NOT_RUN, CiRun, ci_runs, is_workflow
from reporter.facts.diff.languages import language_of
from reporter.facts.shell.words import join_path
from reporter.model.errors import ReporterError
from reporter.model.weakening import Weakening


def loosened_workflows(files: Sequence[Revision]) -> Iterator[Weakening]:
    """All the workflows of the change are judged together, since a step may have moved between them."""
    before: list[CiRun] = []
    after: list[CiRun] = []
    for file in files:
        with suppress(ReporterError):  # The forge itself reports a workflow that is no YAML.
            old, new = _runs(file.path_before, file.before), _runs(file.path_after, file.after)
            before, after = before + old, after + new
    gates, gated = [run for run in after if not run.flaw], [run for run in before if not run.flaw]
    flawed = _without([run for run in after if run.flaw], [run for run in before if run.flaw])
    # A step that names only files which are gone has nothing left to run. Their tests are judged on their own.
    deleted = {file.path_before for file in files if file.after is None and language_of(file.path_before or "")}
    lost = [run for run in _without(gated, gates) if run.is_test and not (run.targets and _paths(run) <= deleted)]
    # A new run that is not the new form of an old one may be another runner in the place of any.
    has_stand_in = any(not any(_covers(new, old) for old in gated) for new in _without(gates, gated))
    found: dict[tuple[str, str, int], Weakening] = {}
    for run in lost:
        twin = next((new for new in flawed if _key(new) == _key(run)), None)
        if not twin and (has_stand_in or any(_covers(new, run) for new in gates)):
            continue
        twin = twin or next((new for new in flawed if new.is_test), None)
        path, what, shown = (twin.path, str(twin.flaw), twin.flaw_excerpt) if twin else (run.path, NOT_RUN, None)
        weakening = Weakening(kind="setting", path=path, what=what, before=run.excerpt, after=shown)
        found.setdefault((path, what, (shown or run.excerpt).line), weakening)  # One key may take a whole job.
    yield from found.values()


def _runs(path: str | None, data: bytes | None) -> list[CiRun]:
    return ci_runs(path, data) if path and data and is_workflow(path) else []


def _paths(run: CiRun) -> set[str]:
    return {join_path(run.directory, target) for target in run.targets}


def _key(run: CiRun) -> tuple[str, str, tuple[str, ...]]:
    return run.tool, run.directory, run.targets


def _without(runs: list[CiRun], others: list[CiRun]) -> list[CiRun]:
    """Each of the others takes one run with it."""
    spare, left = Counter(map(_key, others)), []
    for run in runs:
        spare[_key(run)] -= 1
        left += [run] if spare[_key(run)] < 0 else []
    return left


def _covers(new: CiRun, old: CiRun) -> bool:
    """A folder or a target that a matrix fills in may be any. Another folder may be another package."""
    is_in_its_folder = new.directory == old.directory or "$" in new.directory
    starts = tuple(f"{target}/".partition("$")[0] for target in new.targets) or ("",)
    has_its_targets = all(f"{target}/".startswith(starts) for target in old.targets or ("",))
    return new.tool == old.tool and is_in_its_folder and has_its_targets
