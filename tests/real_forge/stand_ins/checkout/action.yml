name: checkout
description: Leaves the workspace as actions/checkout does, by default a shallow clone of the event's commit.
inputs:
  fetch-depth: {default: "1", description: With 0 it gets all history.}
  persist-credentials: {default: "true", description: The token is never kept here.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        DEPTH: ${{ inputs.fetch-depth }}
        TOKEN: ${{ github.token }}
      run: |
        git init -q && git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        here=${GITHUB_REF/#refs\/heads/refs/remotes/origin}
        wanted=("+$GITHUB_SHA:${here/#refs\/pull/refs/remotes/pull}")
        if [[ $DEPTH == 0 ]]; then
          wanted=("$GITHUB_SHA" "+refs/heads/*:refs/remotes/origin/*" "+refs/tags/*:refs/tags/*")
        else
          wanted+=("--depth=$DEPTH")
        fi
        login=$(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)
        git -c "http.extraheader=Authorization: basic $login" fetch -q --no-tags origin "${wanted[@]}"
        case $GITHUB_REF in
          refs/heads/*) git checkout -q -B "${GITHUB_REF#refs/heads/}" "$GITHUB_SHA" ;;
          *) git checkout -q --detach "$GITHUB_SHA" ;;
        esac
