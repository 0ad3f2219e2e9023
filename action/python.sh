# shellcheck shell=bash
# Makes $PYTHON runnable, with nothing of the checked-out branch or of the job's own on its path.

if [[ $PYTHON ]]; then
  # In a container, setup-python's build lies elsewhere than it was linked for, and would not find its own library.
  export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
else
  PYTHON=python3
fi
unset PYTHONPATH PYTHONHOME PYTHONDONTWRITEBYTECODE
export PYTHONSAFEPATH=1 NoDefaultCurrentDirectoryInExePath=1 KF_RULE_CACHE_DIR="$RUNNER_TEMP/reporter-cache/rules"
