#!/usr/bin/env bash
# Installs reporter from the action's own folder, apart from the job's Python. With `key`, only names the cache.
#
# Any job of the repository can write to the cache, so it holds wheels, which are checked against their hashes each time.
set -euo pipefail
# shellcheck source=action/python.sh
source "$GITHUB_ACTION_PATH/action/python.sh"
pins="$GITHUB_ACTION_PATH/action/requirements.txt"

if [[ ${1:-} == key ]]; then
  key='import sys, sysconfig, zlib; print(sys.implementation.cache_tag, sysconfig.get_platform(), zlib.crc32(open(0, "rb").read()), sep="-")'
  echo "key=reporter-$("$PYTHON" -I -c "$key" <"$pins")" >>"$GITHUB_OUTPUT"
  exit
fi

environment="$RUNNER_TEMP/reporter-environment"
wheels="$RUNNER_TEMP/reporter-cache/wheels"
# -I keeps the checked-out branch off the import path, where a venv.py or pip.py of its own would run.
"$PYTHON" -I -m venv --clear "$environment"
programs="$environment/bin"
[[ -d $programs ]] || programs="$environment/Scripts"

pip() {
  "$programs/python" -I -m pip "$@" --quiet --disable-pip-version-check --no-deps
}

pinned=(--require-hashes --only-binary :all: --requirement "$pins")
if ! { [[ -d $wheels ]] && pip install "${pinned[@]}" --no-compile --no-index --find-links "$wheels"; }; then
  echo "Downloading reporter's libraries."
  rm -rf "$wheels"
  pip download "${pinned[@]}" --dest "$wheels"
  pip install "${pinned[@]}" --no-compile --no-index --find-links "$wheels"
fi
pip install --no-compile --no-index --no-build-isolation "$GITHUB_ACTION_PATH"
# The first job to end fills the cache for all, so each compiles the rules for secrets, whether it scans or not.
"$programs/python" -I -c 'from reporter.redact.kingfisher import load_scanner; load_scanner(None)'
echo "reporter=$programs/reporter" >>"$GITHUB_OUTPUT"
