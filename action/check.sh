# shellcheck shell=bash
# Checks the pull request's own commit, whatever the job has checked out.

check() {
  local options=(--format github "--comment=$COMMENT" "--report-url=$RUN_URL") paths=() path against=$INPUT_AGAINST
  if [[ $INPUT_RELEASE ]]; then options+=("--release=$INPUT_RELEASE"); fi
  if [[ $INPUT_CONFIG ]]; then options+=("--config=${INPUT_CONFIG#"$WORKSPACE"/}"); fi
  if is_on strict "$INPUT_STRICT"; then options+=(--strict); fi
  if is_on require-pass "$INPUT_REQUIRE_PASS"; then options+=(--require-pass); fi
  if is_on leaks "$INPUT_LEAKS"; then options+=(--leaks); fi
  while read -r path; do
    path=${path%$'\r'}
    if [[ $path ]]; then paths+=("${path#"$WORKSPACE"/}"); fi
  done <<<"$INPUT_PATHS"

  local number=$PULL_REQUEST head=$HEAD_SHA source=$HEAD_REPOSITORY base=$BASE_BRANCH
  if [[ $INPUT_RELEASE ]]; then
    number=""
    if [[ -z ${paths[*]:-} || -e .git ]]; then fetch_releases; fi
  elif [[ $QUEUE_REF ]]; then
    # The queue's commit also holds the base's changes and those of the requests ahead, which no evidence saw.
    [[ $QUEUE_REF =~ /pr-([0-9]+)-[0-9a-f]+$ ]] || refuse "The merge queue's branch names no pull request."
    number=${BASH_REMATCH[1]}
    read -r head base source < <(github pull-request "$number") || refuse "Could not read pull request $number. The job needs \`pull-requests: read\`."
  elif [[ -z $number && -z $against && -z ${paths[*]:-} && -d evidence ]]; then
    paths=(evidence)
  fi

  if [[ -z $INPUT_RELEASE && ($number || $against || -z ${paths[*]:-}) ]]; then prepare_git; fi
  if [[ $number || $against ]]; then fetch_history; fi
  if [[ $number ]]; then
    # In full, since a tag named origin/main would win over the branch.
    against=${against:-refs/remotes/origin/$base}
    git show-ref --verify --quiet "refs/remotes/origin/$base" || fetch origin "+refs/heads/$base:refs/remotes/origin/$base"
    if ! workspace_will_do "$head" ${paths[@]+"${paths[@]}"}; then
      fetch_pull_request "$number" "$head"
      enter_commit "$head"
    fi
  fi
  if [[ $against ]]; then options+=("--against=$against"); fi
  if [[ -z $INPUT_RELEASE && -z ${paths[*]:-} ]]; then fetch_evidence "$against" "${number:+$source}"; fi

  local status=0
  "$REPORTER" check "${options[@]}" -- ${paths[@]+"${paths[@]}"} || status=$?
  # shellcheck disable=SC2034
  STATUS=$status
}

# It will if it is the pull request's commit, or if the job itself made evidence of a merge with that commit.
workspace_will_do() {
  local head=$1 made
  shift
  if [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then return 1; fi
  if [[ $(git rev-parse HEAD) == "$head" ]]; then return 0; fi
  [[ $QUEUE_REF ]] || git merge-base --is-ancestor "$head" HEAD 2>/dev/null || return 1
  made=$(git ls-files --others -- "${@:-evidence}" 2>/dev/null | grep -E '(^|/)bundle\.json"?$' || true)
  [[ $made ]] || git for-each-ref --format='%(refname):label.json' refs/reporter/bundles/ |
    git cat-file --batch | grep -F "\"commit\":\"$(git rev-parse HEAD)\"" >/dev/null
}
