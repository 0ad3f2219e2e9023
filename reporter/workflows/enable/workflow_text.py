"""The text of the workflow that `enable` writes, and of the lines that it gives for the team's own."""

import json
import re

WORKFLOW_NAME = "reporter.yml"
RESULTS_JOB = "evidence"

# An organisation may allow only actions that are pinned by commit.
_PINS = {
    "CHECKOUT": "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
    "UPLOAD": "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0",
    "DOWNLOAD": "actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1",
}
_OLD_ARTIFACT_PINS = {
    "UPLOAD": "actions/upload-artifact@a8a3f3ad30e3422c9c7b888a15615d19a852ae32 # v3.1.3",
    "DOWNLOAD": "actions/download-artifact@9bc31d5ccc31df68ecc42ccf4149144866c47d8a # v3.0.2",
}
_NEEDS_NEW_ARTIFACTS = re.compile(r"(?m)^ *overwrite: true\n|pattern: junit-\*, ")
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
      - uses: CHECKOUT
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ACTION
        with:
          require-pass: false # With true, a change of code needs a passing test run.

  # Keeps the evidence of a fork whose pull request was merged. If you take none, delete this job and `push`.
  adopt:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: CHECKOUT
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
- uses: UPLOAD
  if: ${{ !cancelled() }}
  with:
    name: junit-${{ github.job }}-${{ WHICH }}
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
    - uses: CHECKOUT
    - uses: DOWNLOAD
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


def is_for_gitea(action: str) -> bool:
    """Only Gitea and Forgejo name an action by its URL."""
    return "://" in action


def evidence_workflow(action: str, default_branch: str) -> str:
    return _filled(_WORKFLOW, action, BRANCH=json.dumps(re.sub(r"[!+]", r"\\\g<0>", default_branch)))


def results_step(action: str, paths: list[str]) -> str:
    return _filled(_RESULTS_STEP, action, PATHS=json.dumps("\n".join(paths)))


def upload_step(action: str, paths: list[str], has_old_artifacts: bool) -> str:
    """Gitea does not number the jobs of a matrix, so their files must tell them apart."""
    quoted = ", ".join("'" + path.replace("'", "''") + "'" for path in paths)
    which = f"hashFiles({quoted})" if is_for_gitea(action) else "strategy.job-index"
    return _filled(_UPLOAD_STEP, action, has_old_artifacts, PATHS=json.dumps("\n".join(paths)), WHICH=which)


def results_job(action: str, needs: list[str], has_old_artifacts: bool) -> str:
    return _filled(_RESULTS_JOB, action, has_old_artifacts, NEEDS=json.dumps(needs))


def capture_step(action: str, is_matrix: bool) -> str:
    return _filled(_CAPTURE_STEP, action, ONLY_ONE=" && strategy.job-index == 0" if is_matrix else "")


def recheck_job(action: str, name: str) -> str:
    return _filled(_RECHECK_JOB, action, NAME=json.dumps(name, ensure_ascii=False))


def _filled(text: str, action: str, has_old_artifacts: bool = False, /, **values: str) -> str:
    """All are put in at once, so that no value is taken for the name of another."""
    values |= {"ACTION": action, **_PINS}
    if has_old_artifacts:
        text, values = _NEEDS_NEW_ARTIFACTS.sub("", text), values | _OLD_ARTIFACT_PINS
    if is_for_gitea(action):
        text = text.replace("  merge_group:\n", "")
    return re.sub("|".join(values), lambda found: values[found[0]], text)
