"""The GitHub workflow that `reporter enable` writes."""

import json
import re
from importlib.metadata import distribution

from reporter.model.version import TOOL_VERSION

WORKFLOW_FILE = ".github/workflows/reporter.yml"
UNKNOWN_OWNER = "OWNER"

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


def github_workflows(default_branch: str = "main") -> dict[str, str]:
    """The text of each file, by its path from the repository's root."""
    text = _WORKFLOW.replace("ACTION", action_reference())
    return {WORKFLOW_FILE: text.replace("BRANCH", json.dumps(re.sub(r"[!+]", r"\\\g<0>", default_branch)))}


def action_reference() -> str:
    """The action in the very commit that was installed. If that was not from GitHub, the user must put in the owner."""
    source = json.loads(distribution("evidence-reporter").read_text("direct_url.json") or "{}")
    place, commit = _ON_GITHUB.search(source.get("url", "")), source.get("vcs_info", {}).get("commit_id")
    return f"{place[1]}@{commit}" if place and commit else f"{UNKNOWN_OWNER}/reporter@v{TOOL_VERSION}"
