# shellcheck shell=bash
# What checking, storing and adopting share: inputs, the forge's API, and git.

refuse() {
  echo "::error title=reporter::$*"
  exit 2
}

is_on() {
  case "$2" in
    true | True | TRUE) return 0 ;;
    false | False | FALSE | "") return 1 ;;
  esac
  refuse "The input $1 must be true or false."
}

# Prints an input's lines, without the empty ones and a Windows line's end.
lines() {
  local line
  while read -r line; do
    line=${line%$'\r'}
    if [[ $line ]]; then printf '%s\n' "$line"; fi
  done <<<"$1"
}

api() {
  "$PYTHON" -I "$GITHUB_ACTION_PATH/action/api.py" "$@"
}

# Forgejo answers at the same address.
on_gitea() {
  [[ ${GITHUB_API_URL%/} == */api/v1 ]]
}

# A setting for every git process from here on. It is written to no file.
git_setting() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" "GIT_CONFIG_COUNT=$((count + 1))"
}

# The empty value drops the header that actions/checkout may have left: GitHub refuses a request with two.
use_token() {
  git_setting "http.$GITHUB_SERVER_URL/.extraheader" ""
  git_setting "http.$GITHUB_SERVER_URL/.extraheader" \
    "Authorization: basic $(printf 'x-access-token:%s' "$1" | base64 | tr -d '\n')"
}

prepare_git() {
  # In a container the workspace belongs to another user, and actions/checkout trusts it only for its own step.
  git_setting safe.directory "$(pwd -P)"
  git rev-parse --git-dir >/dev/null || refuse "The workspace is no git clone. Install git before actions/checkout runs."
  if [[ $JOB_TOKEN ]]; then use_token "$JOB_TOKEN"; fi
  export GIT_TERMINAL_PROMPT=0
}

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" || refuse "Could not fetch from origin. The job needs \`contents: read\`."
}

fetch_history() {
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then fetch --unshallow origin "$(git rev-parse HEAD)"; fi
}

# On a tag's push, actions/checkout may leave a light tag in the place of an annotated one, so the fetch is forced.
fetch_refs() {
  fetch origin "+refs/tags/*:refs/tags/*" "+refs/heads/*:refs/remotes/origin/*"
}

fetch_releases() {
  prepare_git
  fetch_history
  fetch_refs
  "$REPORTER" fetch origin
}

# The forge keeps each pull request's commits in the main repository, a fork's too.
fetch_pull_request() {
  git cat-file -e "$2^{commit}" 2>/dev/null || fetch origin "refs/pull/$1/head"
  git cat-file -e "$2^{commit}" 2>/dev/null || refuse "The pull request has moved on from $2. A later run checks it."
}

# Given a base, it gets only what may be about the commit that is checked out.
fetch_evidence() {
  "$REPORTER" fetch ${1:+"--against=$1"} origin
  # A runner that keeps its clone may hold the evidence of another pull request's fork.
  git for-each-ref --format='delete %(refname)' refs/reporter/forks/ | git update-ref --stdin
}

# Takes the base and the fork's name, which is empty once the fork is deleted.
fetch_fork() {
  [[ $2 ]] && (use_token "$INPUT_TOKEN" && "$REPORTER" fetch "--against=$1" -- "$GITHUB_SERVER_URL/$2.git")
}

# Puts a commit's files into a folder of their own, as data: no hook runs, and a link becomes a plain file.
enter_commit() {
  git_setting core.symlinks false
  git_setting core.hooksPath /dev/null
  CHECKOUT=$(mktemp -d "$RUNNER_TEMP/reporter-checkout.XXXXXX")
  git_setting safe.directory "$CHECKOUT"
  GIT_LFS_SKIP_SMUDGE=1 git worktree add --quiet --detach "$CHECKOUT" "$1"
  cd "$CHECKOUT" || exit 2
}

# What the job did to tracked files, such as a lock file or a snapshot, is no part of the commit that it tested.
set_edits_aside() {
  if [[ ${EDITS:-} ]]; then return; fi
  git update-index -q --refresh >/dev/null || true
  EDITS=$(git stash create)
  if [[ $EDITS ]]; then git reset --quiet --hard --no-recurse-submodules; fi
}

put_edits_back() {
  if [[ ${EDITS:-} ]] && ! git stash apply --quiet --index "$EDITS"; then
    echo "::warning title=reporter::The job's edits to tracked files could not be put back. They are in commit $EDITS."
  fi
}

leave_commit() {
  cd "$WORKSPACE" || exit 2
  if [[ ${CHECKOUT:-} ]]; then git worktree remove --force "$CHECKOUT" || true; fi
  CHECKOUT=""
}
