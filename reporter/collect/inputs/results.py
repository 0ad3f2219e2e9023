"""From what `--results` names to the JUnit and coverage files that CI's run left."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reporter.collect.inputs.locations import WILDCARD, globbed, located
from reporter.collect.inputs.walk import File, Input, real, walk
from reporter.collect.intake import Intake
from reporter.collect.manifest import SourceEntry
from reporter.git.branch import BranchRange
from reporter.git.graph import texts
from reporter.model.errors import ReporterError
from reporter.model.roles import needs_testing
from reporter.sources.coverage.formats import coverage_kind
from reporter.sources.junit import is_junit
from reporter.sources.source import Source

_WRITE_THEM = (
    "Check that the tests ran before this step, and wrote JUnit XML or coverage (LCOV, Cobertura, JaCoCo or a Go "
    "profile) there. A job that broke off writes none."
)
_KEEP_OUT = "Results must come from a run. Take the file out of git, and have the tests write it."
_NAMED_AS_RESULTS = re.compile(r"\.(?:xml|info|lcov)$|^cover.*\.out$")


def result_sources(written: Sequence[str], branch_range: BranchRange, intake: Intake) -> list[Source]:
    """Open each file once. Every path that was given must lead to one."""
    tracked = branch_range.repository.tree(branch_range.tip)
    inputs = {pattern: _inputs(pattern) for pattern in written}
    every = [given for found in inputs.values() for given in found]
    sources = {}
    for file in (found for found in walk(every) if isinstance(found, File)):
        name = _name_in_git(file, branch_range, tracked)
        if name and not file.named_outright and branch_range.base_tree.get(name) == tracked[name]:
            continue  # A folder may hold the project's own samples.
        if source := _if_results(replace(file, name=_shown(file, every)), intake):
            if name:
                raise ReporterError(f"The branch itself holds {name}, so it is no result of CI's run.", _KEEP_OUT)
            sources[real(file.path)] = source
    for pattern, found in inputs.items():
        if sources.keys().isdisjoint(_files_under(found)):
            raise _no_results(pattern)
    _refuse_older_than_a_tag(sources, branch_range, tracked)
    return list(sources.values())


def _refuse_older_than_a_tag(files: Iterable[Path], branch_range: BranchRange, tracked: Iterable[str]) -> None:
    """Either time alone proves nothing: one may test before committing, and a later job checks the code out anew."""
    repository, tip = branch_range.repository, branch_range.tip
    oldest = min(files, key=os.path.getmtime)
    written, committed = oldest.stat().st_mtime, texts(repository, [tip])[tip].committed_at
    code = (repository.root / path for path in tracked if needs_testing(path))
    is_old_at_a_tag = written < committed <= time.time() and repository.line("tag", "--points-at", tip)
    if is_old_at_a_tag and any(file.is_file() and file.stat().st_mtime > written for file in code):
        problem = f"{oldest.name} is older than the tagged commit and its files, so it may be of other code."
        raise ReporterError(problem, "Run the tests again, with the tag checked out.")


def _inputs(pattern: str) -> list[Input]:
    path = located(pattern, Path())
    if pattern and path.exists():
        return [Input(path)]
    if WILDCARD.search(pattern) and (matches := globbed(SourceEntry(path=pattern), Path())):
        return matches
    raise _no_results(pattern)


def _files_under(inputs: list[Input]) -> Iterator[Path]:
    return (real(file.path) for file in walk(inputs) if isinstance(file, File))


def _shown(file: File, inputs: list[Input]) -> str:
    """The jobs of a matrix often give their files one name, so its folder tells which job wrote one."""
    has_namesake = file.named_outright and sum(given.path.name == file.path.name for given in inputs) > 1
    return f"{file.path.absolute().parent.name}/{file.path.name}" if has_namesake else file.name


def _if_results(file: File, intake: Intake) -> Source | None:
    source = Source(file.name, file.path, intake)
    if is_junit(source) or coverage_kind(source):
        return source
    if file.named_outright or (_NAMED_AS_RESULTS.search(file.path.name) and not source.size):
        cause = "is not JUnit XML or a known kind of coverage" if source.size else "is empty"
        raise ReporterError(f"{file.path} {cause}, so it shows no test results or coverage.", _WRITE_THEM)
    return None


def _name_in_git(file: File, branch_range: BranchRange, tracked: dict[str, str]) -> str | None:
    """Find the file, or the submodule that holds it, wherever links lead."""
    name = branch_range.repository.name_of(real(file.path))
    holders = [name, *(folder.as_posix() for folder in Path(name).parents)] if name else []
    return next(filter(tracked.__contains__, holders), None)


def _no_results(written: str) -> ReporterError:
    return ReporterError(f"`--results {written}` leads to no test results or coverage.", _WRITE_THEM)
