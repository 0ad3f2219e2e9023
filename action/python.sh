# shellcheck shell=bash
# Makes $PYTHON runnable, with nothing of the checked-out branch on its path.

if [[ $PYTHON ]]; then
  # In a container, setup-python's build lies elsewhere than it was linked for, and would not find its own library.
  export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
else
  PYTHON=python3
fi
export PYTHONSAFEPATH=1 NoDefaultCurrentDirectoryInExePath=1
