# shellcheck shell=bash
# After a push to the default branch, or of a tag: stores the job's results as evidence of that commit.

is_kept() {
  [[ $GITHUB_EVENT_NAME == push && ($GITHUB_REF == refs/tags/* || $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH") ]]
}

store() {
  local since
  prepare_git
  fetch_history
  set_edits_aside
  if [[ $GITHUB_REF == refs/tags/* ]]; then
    fetch_refs
    # reporter itself finds the release before. Any other tag is measured from the tag before, or from the first commit.
    if report_run 2>/dev/null; then
      send_run
      return
    fi
    since=$(git describe --tags --abbrev=0 HEAD^ 2>/dev/null || git rev-list --max-parents=0 --max-count=1 HEAD)
  elif git merge-base --is-ancestor "$PUSH_BEFORE" HEAD 2>/dev/null; then
    since=$PUSH_BEFORE
  else # The push was the first, or was forced.
    since=$(git rev-parse --verify --quiet HEAD^ || echo HEAD)
  fi
  since=$(git rev-parse --verify --end-of-options "$since^{commit}")
  if git diff --quiet "$since" HEAD --; then
    echo "::notice title=reporter::No file differs from an earlier commit, so there is no change to store the run for."
    return
  fi
  report_run "--against=$since" || refuse "CI's run could not be stored. The lines above say why."
  send_run
}

# Exit 1 is a verdict on a run that was stored all the same, unless Python could not start reporter and printed none.
report_run() {
  local said status=0 mark="reporter-$RANDOM$RANDOM$RANDOM$RANDOM"
  said=$("$REPORTER" report --branch "${RESULTS[@]}" "$@") || status=$?
  [[ $status -le 1 && $said ]] || return 1
  # The runner would take a test's name that begins with `::` for a command.
  printf '%s\n' "::stop-commands::$mark" "$said" "::$mark::"
}

send_run() {
  "$REPORTER" push origin || refuse "CI's run could not be pushed to refs/reporter/. The job needs \`contents: write\`."
}
