#!/usr/bin/env bash
# Installs reporter from the action's own folder, apart from the job's Python.
set -euo pipefail
# shellcheck source=action/python.sh
source "$GITHUB_ACTION_PATH/action/python.sh"

environment="$RUNNER_TEMP/reporter-environment"
# -I keeps the checked-out branch off the import path, where a venv.py or pip.py of its own would run.
"$PYTHON" -I -m venv "$environment"
programs="$environment/bin"
[[ -d $programs ]] || programs="$environment/Scripts"
"$programs/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

rules=$("$programs/python" -I -c 'from importlib.metadata import version; print(version("kingfisher-secret-scanner"))')
{
  echo "reporter=$programs/reporter"
  echo "rules-version=$rules"
} >>"$GITHUB_OUTPUT"
