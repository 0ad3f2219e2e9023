"""The GitHub workflow that `reporter enable` writes, and the lines that it gives for the team's own."""

import json
import re
from importlib.metadata import distribution

from reporter.model.version import TOOL_VERSION

WORKFLOW_FILE = ".github/workflows/reporter.yml"
UNKNOWN_OWNER = "OWNER"
RESULTS_JOB = "evidence"
RUNS_REPORTER = re.compile(rb"\breporter check\b|uses: *\S*(?<!test-)reporter\S*")

_ON_GITHUB = re.compile(r"[/@]github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_WORKFLOW = """\
name: Evidence
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [BRANCH]
permissions: {}
jobs:
  check:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    concurrency:
      group: evidence-${{ github.ref }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ACTION
        with:
          require-pass: false # With true, a pull request that changes code needs a passing test run.

  # Keeps the evidence of a fork whose pull request was merged. If you take none, delete this job and `push`.
  adopt:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ACTION
        with:
          adopt: true
"""
_RESULTS_STEP = """\
permissions: {contents: write, pull-requests: write}
steps:
  - uses: ACTION
    if: ${{ !cancelled() }}
    with: {results: PATHS}
"""
_CAPTURE_STEP = """\
permissions: {contents: read, pull-requests: write}
steps:
  - uses: ACTION
    if: ${{ !cancelled() && github.event_name != 'push'ONLY_ONE }}
"""
_UPLOAD_STEP = """\
- uses: actions/upload-artifact@v7
  if: ${{ !cancelled() }}
  with:
    name: junit-${{ github.job }}-${{ strategy.job-index }}
    path: PATHS
    overwrite: true
"""
_RESULTS_JOB = """\
evidence:
  needs: NEEDS
  if: ${{ !cancelled() }}
  runs-on: ubuntu-latest
  permissions: {contents: write, pull-requests: write}
  steps:
    - uses: actions/checkout@v7
    - uses: actions/download-artifact@v8
      with: {pattern: junit-*, path: "${{ runner.temp }}/junit"}
    - uses: ACTION
      with: {results: "${{ runner.temp }}/junit"}
"""
_RECHECK_JOB = """\
recheck:
  if: github.event.changes.body
  runs-on: ubuntu-latest
  permissions: {actions: write}
  steps:
    - uses: ACTION
      with: {recheck: NAME}
"""


def github_workflows(default_branch: str = "main") -> dict[str, str]:
    """The text of each file, by its path from the repository's root."""
    text = _WORKFLOW.replace("ACTION", action_reference())
    return {WORKFLOW_FILE: text.replace("BRANCH", json.dumps(re.sub(r"[!+]", r"\\\g<0>", default_branch)))}


def results_step(paths: list[str]) -> str:
    return _lines(_RESULTS_STEP, PATHS=json.dumps("\n".join(paths)))


def upload_step(paths: list[str]) -> str:
    return _lines(_UPLOAD_STEP, PATHS=json.dumps("\n".join(paths)))


def results_job(needs: list[str]) -> str:
    return _lines(_RESULTS_JOB, NEEDS=json.dumps(needs))


def capture_step(is_matrix: bool) -> str:
    return _lines(_CAPTURE_STEP, ONLY_ONE=" && strategy.job-index == 0" if is_matrix else "")


def recheck_job(name: str) -> str:
    return _lines(_RECHECK_JOB, NAME=json.dumps(name, ensure_ascii=False))


def _lines(template: str, **values: str) -> str:
    """All are put in at once, so that no value is taken for the name of another."""
    values["ACTION"] = action_reference()
    return re.sub("|".join(values), lambda found: values[found[0]], template)


def action_reference() -> str:
    """The action in the very commit that was installed. If that was not from GitHub, the user must put in the owner."""
    source = json.loads(distribution("evidence-reporter").read_text("direct_url.json") or "{}")
    place, commit = _ON_GITHUB.search(source.get("url", "")), source.get("vcs_info", {}).get("commit_id")
    return f"{place[1]}@{commit}" if place and commit else f"{UNKNOWN_OWNER}/reporter@v{TOOL_VERSION}"
