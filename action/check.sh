# shellcheck shell=bash
# Checks a pull request: the code that this job tested if it brings a run, and otherwise the request's own commit.

check() {
  local options=(--format github "--comment=$COMMENT") paths=() path against=$INPUT_AGAINST
  on_gitea || options+=("--report-url=$RUN_URL") # Gitea shows no step summary, where the whole report lies.
  if [[ $INPUT_RELEASE ]]; then options+=("--release=$INPUT_RELEASE"); fi
  if [[ $INPUT_CONFIG ]]; then options+=("--config=${INPUT_CONFIG#"$WORKSPACE"/}"); fi
  if is_on strict "$INPUT_STRICT"; then options+=(--strict); fi
  if is_on require-pass "$INPUT_REQUIRE_PASS"; then options+=(--require-pass); fi
  if is_on leaks "$INPUT_LEAKS"; then options+=(--leaks); fi
  while read -r path; do paths+=("${path#"$WORKSPACE"/}"); done < <(lines "$INPUT_PATHS")

  local number=$PULL_REQUEST head=$HEAD_SHA source=$HEAD_REPOSITORY base=$BASE_BRANCH
  if [[ $INPUT_RELEASE ]]; then
    number=""
    if [[ -z ${paths[*]:-} || -e .git ]]; then fetch_releases; fi
  elif [[ $QUEUE_REF ]]; then
    [[ $QUEUE_REF =~ /pr-([0-9]+)-[0-9a-f]+$ ]] || refuse "The merge queue's branch names no pull request."
    number=${BASH_REMATCH[1]}
    read -r head base source < <(api pull-request "$number") || refuse "Could not read pull request $number. The job needs \`pull-requests: read\`."
  elif [[ -z $number && -z $against && -z ${paths[*]:-} && -d evidence ]]; then
    paths=(evidence)
  fi

  if [[ -z $INPUT_RELEASE && ($number || $against || -z ${paths[*]:-}) ]]; then prepare_git; fi
  if [[ $number || $against ]]; then fetch_history; fi
  if [[ $number ]]; then
    git show-ref --verify --quiet "refs/remotes/origin/$base" || fetch origin "+refs/heads/$base:refs/remotes/origin/$base"
    if ! workspace_will_do "$head" ${paths[@]+"${paths[@]}"}; then
      [[ -z ${RESULTS[*]:-} ]] || refuse "The workspace does not hold the pull request's last commit, so the results are" \
        "of other code. Run the tests under \`pull_request\` or \`merge_group\`, with actions/checkout on its default ref."
      fetch_pull_request "$number" "$head"
      enter_commit "$head"
    elif [[ $QUEUE_REF && $(git rev-parse HEAD) != "$head" ]]; then
      against=${against:-$QUEUE_BASE} # The requests ahead in the queue are not this one's change.
    fi
    # In full, since a tag named origin/main would win over the branch.
    against=${against:-refs/remotes/origin/$base}
    api description "$number" "$DESCRIPTION" || refuse "Could not read the description of pull request $number."
    options+=("--description=$DESCRIPTION")
  fi
  if [[ $against ]]; then options+=("--against=$against"); fi
  if [[ ${RESULTS[*]:-} ]]; then
    set_edits_aside
    options+=("${RESULTS[@]}")
  fi
  if [[ -z $INPUT_RELEASE && -z ${paths[*]:-} ]]; then
    fetch_evidence "$against"
    if [[ $number && $source != "$GITHUB_REPOSITORY" ]] && ! fetch_fork "$against" "$source"; then options+=(--unread-fork); fi
  fi

  local status=0
  "$REPORTER" check "${options[@]}" -- ${paths[@]+"${paths[@]}"} || status=$?
  # shellcheck disable=SC2034
  STATUS=$status
}

# It will if it is the pull request's commit. A merge with that commit also holds the changes of others, which the
# author's evidence did not see, so it will only if the job itself has evidence of that merge.
workspace_will_do() {
  local head=$1 here made
  shift
  here=$(git rev-parse HEAD)
  if [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then return 1; fi
  # A queue that squashes or rebases makes commits of its own.
  [[ $QUEUE_REF && $here == "$GITHUB_SHA" ]] || git merge-base --is-ancestor "$head" HEAD 2>/dev/null || return 1
  # A runner that keeps its clone also keeps the captures of other commits.
  if grep -rqs "\"capture\".*$here" "$(git rev-parse --git-common-dir)/reporter/runs"; then
    # shellcheck disable=SC2034
    TESTED=$HEAD_SHA
    return 0
  fi
  if [[ $here == "$head" || ${RESULTS[*]:-} ]]; then return 0; fi
  made=$(git ls-files --others -- "${@:-evidence}" 2>/dev/null | grep -E '(^|/)bundle\.json"?$' || true)
  [[ $made ]] || git for-each-ref --format='%(refname):label.json' refs/reporter/bundles/ |
    git cat-file --batch | grep -F "\"commit\":\"$here\"" >/dev/null
}
