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
# shellcheck source=action/store.sh
source "$GITHUB_ACTION_PATH/action/store.sh"

WORKSPACE=$PWD
RUN_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID/attempts/${GITHUB_RUN_ATTEMPT:-1}"
# Gitea's versions differ in which number a run's address holds.
if on_gitea; then RUN_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions"; fi
COMMENT=$(mktemp "$RUNNER_TEMP/reporter-comment.XXXXXX")
DESCRIPTION=$(mktemp "$RUNNER_TEMP/reporter-description.XXXXXX")
STATUS=2
WANTS_COMMENT=true
RESULTS=()
while read -r path; do RESULTS+=("--results=$path"); done < <(lines "$INPUT_RESULTS")
# The pull request's commit, if this job brings a run of it.
TESTED=${RESULTS[*]:+$HEAD_SHA}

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
  put_edits_back
  # Python also exits 1 when it cannot start reporter at all. Only a check that ended has written its text.
  if [[ $STATUS != 0 && ($STATUS != 1 || ! -s $COMMENT) ]]; then
    STATUS=2
    say_it_did_not_run
  fi
  echo "exit-code=$STATUS" >>"$GITHUB_OUTPUT"
  if [[ $WANTS_COMMENT && $PULL_REQUEST && -s $COMMENT ]] && ! api comment "$PULL_REQUEST" "$COMMENT" "$HEAD_SHA" "$TESTED"; then
    echo "::notice title=reporter::The comment was not updated, as is usual for a fork, whose token cannot write."
  fi
  exit "$STATUS"
}
trap finish EXIT

is_on comment "$INPUT_COMMENT" || WANTS_COMMENT=""
if [[ $EVENT_ACTION == edited && $PULL_STATE == closed ]]; then
  # Its base may hold its commits by now, so that the description would be held against no change.
  echo "The pull request is closed, so its last check stands."
  STATUS=0
elif [[ $INPUT_RECHECK ]]; then
  WANTS_COMMENT=""
  [[ $PULL_REQUEST ]] || refuse "\`recheck\` runs when a pull request is edited."
  if on_gitea; then refuse "\`recheck\` needs GitHub. Here, list \`edited\` among the types of the workflow with the tests."; fi
  api recheck "$HEAD_SHA" "$HEAD_REPOSITORY" "$INPUT_RECHECK" || refuse "The job could not be run again. This one needs \`actions: write\`."
  STATUS=0
elif [[ -z $REPORTER ]]; then
  refuse "reporter could not be installed. The steps above say why."
elif is_on adopt "$INPUT_ADOPT"; then
  [[ -z ${RESULTS[*]:-} ]] || refuse "\`adopt\` takes no \`results\`. Give each a step of its own."
  adopt
elif [[ -z ${RESULTS[*]:-} ]]; then
  check
elif is_kept; then
  store
  if [[ $INPUT_RELEASE ]]; then RESULTS=(); fi # A release finds what was stored.
  if [[ $INPUT_RELEASE$INPUT_AGAINST ]]; then check; else STATUS=0; fi
elif [[ $PULL_REQUEST$QUEUE_REF$INPUT_AGAINST$INPUT_RELEASE ]]; then
  check
else
  echo "::notice title=reporter::Nothing was checked or stored: this is no pull request, and no push of a tag or of the default branch."
  STATUS=0
fi
