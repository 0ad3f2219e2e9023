# shellcheck shell=bash
# After a push to the default branch: copies in the evidence of the forks whose pull requests it merged.

adopt() {
  [[ $GITHUB_EVENT_NAME == push ]] || refuse "\`adopt\` runs on a push to the default branch."
  prepare_git
  fetch_history
  local commits=() merged="" number head source failed=0
  # The first push of a branch, or a forced one, has no earlier commit to start from.
  if git cat-file -e "$PUSH_BEFORE^{commit}" 2>/dev/null; then
    while read -r head; do commits+=("$head"); done < <(git rev-list --first-parent "$PUSH_BEFORE..$GITHUB_SHA")
    merged=$(api merged-forks ${commits[@]+"${commits[@]}"})
  fi
  if [[ -z $merged ]]; then echo "This push merged no fork."; fi
  while read -r -u 3 number head source && [[ $number ]]; do
    fetch_pull_request "$number" "$head"
    enter_commit "$head"
    fetch_evidence "$PUSH_BEFORE"
    if fetch_fork "$PUSH_BEFORE" "$source"; then
      "$REPORTER" adopt origin "--against=$PUSH_BEFORE" || failed=2
    else
      echo "::warning title=reporter::The fork of pull request $number is gone, or needs a \`token\`, so its evidence was not kept."
    fi
    leave_commit
  done 3<<<"$merged"
  # shellcheck disable=SC2034
  STATUS=$failed
}
