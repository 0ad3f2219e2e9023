#!/usr/bin/env bash
# Runs the check, then updates the comment. The exit code is the check's, whatever becomes of the comment.
set -euo pipefail

is_on() {
  case "$2" in
    true | True | TRUE) return 0 ;;
    false | False | FALSE | "") return 1 ;;
  esac
  echo "::error title=reporter::The input $1 must be true or false."
  exit 2
}

# Anyone can post the marker, so the comment must also be a bot's or this token's own.
update_comment() {
  local comments="repos/$GITHUB_REPOSITORY/issues/$PULL_REQUEST/comments" ids id
  # An app's token, such as the job's own, has no user.
  AUTHOR=$(gh api user --jq .login 2>/dev/null) || AUTHOR=""
  ids=$(AUTHOR=$AUTHOR MARKER=$(head -n 1 "$comment") gh api --paginate "$comments" --jq '
    .[] | select(if env.AUTHOR == "" then .user.type == "Bot" else .user.login == env.AUTHOR end)
        | select(.body | startswith(env.MARKER)) | .id') || return
  id=${ids%%$'\n'*}
  if [[ $id ]]; then
    gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id" --field "body=@$comment"
  elif ! grep -qxF '<!-- reporter: nothing to check -->' "$comment"; then
    gh api --silent --method POST "$comments" --field "body=@$comment"
  fi
}

comment=$(mktemp "$RUNNER_TEMP/reporter-comment.XXXXXX")
options=(--format github "--comment=$comment")

against=$INPUT_AGAINST
if [[ -z $against && -z $INPUT_RELEASE ]]; then
  # In full, since a tag named origin/main would win over the branch.
  against=${GITHUB_BASE_REF:+refs/remotes/origin/$GITHUB_BASE_REF}
  against=${against:-$QUEUE_BASE}
fi
if [[ $against ]]; then options+=("--against=$against"); fi
if [[ $INPUT_RELEASE ]]; then options+=("--release=$INPUT_RELEASE"); fi
if [[ $INPUT_CONFIG ]]; then options+=("--config=$INPUT_CONFIG"); fi
if is_on strict "$INPUT_STRICT"; then options+=(--strict); fi
if is_on require-pass "$INPUT_REQUIRE_PASS"; then options+=(--require-pass); fi
if is_on leaks "$INPUT_LEAKS"; then options+=(--leaks); fi

options+=(--)
while read -r path; do
  path=${path%$'\r'}
  if [[ $path ]]; then options+=("$path"); fi
done <<<"$INPUT_PATHS"

status=0
"$REPORTER" check "${options[@]}" || status=$?
echo "exit-code=$status" >>"$GITHUB_OUTPUT"

if is_on comment "$INPUT_COMMENT" && [[ $PULL_REQUEST && -s $comment ]] && ! update_comment; then
  echo "::notice title=reporter::The comment was not updated, as is usual for a fork, whose token cannot write." \
    "The step summary has the same text."
fi
exit "$status"
