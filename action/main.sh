#!/usr/bin/env bash
# The action's last step. However it ends, the exit code, the summary and the comment say the same.
set -euo pipefail
# shellcheck source=action/python.sh
source "$GITHUB_ACTION_PATH/action/python.sh"
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"
# shellcheck source=action/check.sh
source "$GITHUB_ACTION_PATH/action/check.sh"
# shellcheck source=action/adopt.sh
source "$GITHUB_ACTION_PATH/action/adopt.sh"

export KF_RULE_CACHE_DIR="$RUNNER_TEMP/reporter-secret-rules"
WORKSPACE=$PWD
RUN_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID/attempts/${GITHUB_RUN_ATTEMPT:-1}"
COMMENT=$(mktemp "$RUNNER_TEMP/reporter-comment.XXXXXX")
STATUS=2
WANTS_COMMENT=true

say_it_did_not_run() {
  local rest
  rest=$(tail -n +2 "$COMMENT")
  printf '%s\n' "<!-- reporter: evidence -->" "## ⚠️ The evidence check did not run" "" \
    "It could not be completed, so nothing vouches for this code, and no earlier result stands. [The log]($RUN_URL) says why." \
    >"$COMMENT"
  if [[ ! -s $GITHUB_STEP_SUMMARY ]]; then cat "$COMMENT" >>"$GITHUB_STEP_SUMMARY"; fi
  if [[ $rest ]]; then printf '\n%s\n' "$rest" >>"$COMMENT"; fi
}

finish() {
  set +e
  leave_commit
  # Python also exits 1 when it cannot start reporter at all. Only a check that ended has written its text.
  if [[ $STATUS != 0 && ($STATUS != 1 || ! -s $COMMENT) ]]; then
    STATUS=2
    say_it_did_not_run
  fi
  echo "exit-code=$STATUS" >>"$GITHUB_OUTPUT"
  if [[ $WANTS_COMMENT && $PULL_REQUEST && -s $COMMENT ]] && ! github comment "$PULL_REQUEST" "$COMMENT"; then
    echo "::notice title=reporter::The comment was not updated, as is usual for a fork, whose token cannot write." \
      "The step summary has the same text."
  fi
  exit "$STATUS"
}
trap finish EXIT

is_on comment "$INPUT_COMMENT" || WANTS_COMMENT=""
[[ $REPORTER ]] || refuse "reporter could not be installed. The steps above say why."
if is_on adopt "$INPUT_ADOPT"; then adopt; else check; fi
