"""Finds where the team's CI runs its tests, and tells the lines that hand the results to the check."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import indent

from reporter.facts.diff.ci_steps import CiRun, ci_runs
from reporter.facts.shell.tasks import kind_of
from reporter.model.errors import ReporterError
from reporter.workflows.enable import workflow_text
from reporter.workflows.enable.forge import workflow_files
from reporter.workflows.enable.runners import Recipe, recipe_for
from reporter.workflows.enable.workflow import RUNS_CHECK, WorkflowPlan, checking_workflows

_GITLAB = ".gitlab-ci.yml"
# The manual's recipe for GitLab hands over nothing while its variable is empty.
_HANDS_OVER = re.compile(
    rb"(?m)^[^#\n]*(?:\b(?:results|RESULTS): *(?!\"\"|'')\S|--results\b(?!=\$path)|\breporter capture\b)"
)
_OPENING = "With CI's own results, the check also covers bots, edits in the browser and teammates without reporter."


def results_advice(root: Path, plan: WorkflowPlan) -> Iterator[str]:
    """Say nothing where the team has no CI, or already hands a run over. A workflow's lines need the action."""
    files = [*(workflow_files(root) if plan.action else ()), root / _GITLAB]
    texts = {file.relative_to(root).as_posix(): file.read_bytes() for file in files if file.is_file()}
    own = checking_workflows(root)
    checking = (text for name, text in texts.items() if root / name in own or RUNS_CHECK.search(text))
    if any(map(_HANDS_OVER.search, checking)):
        return
    found = (_test_runs(name, text) for name, text in texts.items())
    workflows = [[(run, recipe_for(run.tool, root / run.directory)) for run in runs] for runs in found if runs]
    if not workflows:
        if any(not name.endswith(f"/{workflow_text.WORKFLOW_NAME}") for name in texts):
            yield from (
                "",
                _OPENING,
                "No job was found that tests a pull request. The manual's CI guide has the lines.",
            )
        return
    chosen = max(workflows, key=_rank)
    first, known = chosen[0][0], [(run, recipe) for run, recipe in chosen if recipe]
    yield from ("", _OPENING, f"To hand them over, edit {first.path}:")
    yield from _results_lines(known, plan) if known else _capture_lines(first, plan.action or "")


def _results_lines(known: list[tuple[CiRun, Recipe]], plan: WorkflowPlan) -> Iterator[str]:
    first = known[0][0]
    # GitLab unpacks the files of all jobs into one folder.
    name = "junit-$CI_JOB_ID" if first.path == _GITLAB else "junit"
    for recipe in dict.fromkeys(recipe for _, recipe in known):
        lines = ", ".join(dict.fromkeys(str(run.excerpt.line) for run, own in known if own == recipe))
        yield f"- For the tests at line {lines}, {re.sub('NAME(?=[.-])', name, recipe.how)}."
    jobs = list(dict.fromkeys(run.job.id for run, _ in known))
    if len(jobs) < len(known):
        yield "- If a job runs tests more than once, give each run's file a name of its own that begins with `junit`."
    paths = list(dict.fromkeys(_files(run, recipe) for run, recipe in known))
    yield from _gitlab_lines(jobs, paths) if first.path == _GITLAB else _workflow_lines(first, jobs, paths, plan)


def _test_runs(name: str, text: bytes) -> list[CiRun]:
    with suppress(ReporterError):  # The forge itself reports a workflow that is no YAML.
        runs = [run for run in ci_runs(name, text) if run.job.is_for_requests and not run.flaw and "/" not in run.tool]
        # A matrix may fill in any task, and a task may have any name, so the job's name must speak for those.
        named = [run for run in runs if kind_of(run.job.id) == "test"]
        sure = [run for run in runs if (run in named if "$" in run.tool else run.is_test)]
        return sure or [run for run in runs if run.is_test] or [run for run in named if run.job == named[0].job][-1:]
    return []


def _rank(runs: list[tuple[CiRun, Recipe | None]]) -> tuple[bool, bool, int]:
    """A known runner comes first, and then a workflow with a usual name."""
    is_usual = Path(runs[0][0].path).stem.lower() in ("test", "tests", "ci", "main")
    return any(recipe for _, recipe in runs), is_usual, len(runs)


def _files(run: CiRun, recipe: Recipe) -> str:
    """A folder that a matrix fills in may be any."""
    folder = "**" if "$" in run.directory else run.directory
    return posixpath.join("" if recipe.files.startswith("**") else folder, recipe.files.replace("NAME", "junit"))


def _workflow_lines(run: CiRun, jobs: list[str], paths: list[str], plan: WorkflowPlan) -> Iterator[str]:
    action = plan.action or ""
    if is_alone := len(jobs) == 1 and not run.job.is_matrix:
        yield f"- Give the job {_named(jobs)} these permissions beside its own, and this last step:"
        yield _block(workflow_text.results_step(action, paths))
    else:
        yield f"- End {_named(jobs)} with this step:"
        yield _block(workflow_text.upload_step(action, paths, plan.has_old_artifacts))
        yield "- Add this job:"
        yield _block(workflow_text.results_job(action, jobs, plan.has_old_artifacts))
    yield from _recheck_lines(run.job.name if is_alone else workflow_text.RESULTS_JOB, action)


def _capture_lines(run: CiRun, action: str) -> Iterator[str]:
    yield f"- Put `reporter capture --` before the test command at line {run.excerpt.line}."
    if run.path == _GITLAB:
        yield "- Run that in the job `evidence` of the manual's recipe for GitLab, after its `git switch`."
        return
    server = "" if workflow_text.is_for_gitea(action) else "$GITHUB_SERVER_URL/"
    yield f"- Before that, run `pipx install git+{server}{action}`."
    yield f"- Give the job {_named([run.job.id])} these permissions beside its own, and this last step:"
    yield _block(workflow_text.capture_step(action, run.job.is_matrix))
    yield from _recheck_lines(None if run.job.is_matrix else run.job.name, action)


def _recheck_lines(job: str | None, action: str) -> Iterator[str]:
    """A matrix or an expression makes a job's name, so that must be looked up. Gitea cannot run a job again by API."""
    if workflow_text.is_for_gitea(action):
        yield f"- In {workflow_text.WORKFLOW_NAME}, delete the job `check`, so that only one job comments."
        yield "- So that an edited description is checked, give this workflow's `pull_request` these types:"
        yield _block("types: [opened, synchronize, reopened, edited]")
        return
    shown = job if job and "${{" not in job else "THE JOB'S NAME, AS GITHUB SHOWS IT"
    yield f"- In {workflow_text.WORKFLOW_NAME}, replace the job `check` with this one, so that only one job comments."
    yield f"  It runs `{shown}` again when a description is edited. If `check` is required, require that job instead."
    yield _block(workflow_text.recheck_job(action, shown))


def _gitlab_lines(jobs: list[str], paths: list[str]) -> Iterator[str]:
    yield f"- Have {_named(jobs)} run in merge request pipelines too, before the stage `deploy`, and keep the files:"
    yield _block(f"artifacts:\n  when: always\n  paths: {json.dumps(paths)}")
    yield "- Add the jobs `evidence` and `store` from the manual's recipe for GitLab, and this variable:"
    yield _block(f"variables:\n  RESULTS: {json.dumps(chr(10).join(paths))}")


def _named(jobs: list[str]) -> str:
    return ", ".join(f"`{job}`" for job in jobs)


def _block(text: str) -> str:
    return indent(text.rstrip(), " " * 6)
