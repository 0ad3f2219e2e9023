default:
  image: python:3.12
  before_script:
    - pip install "git+$REPORTER_SOURCE"
variables:
  GIT_DEPTH: "0"
  GIT_STRATEGY: clone
  REPORTER_SOURCE: ""   # The URL of your copy of reporter, then @ and a commit.
  # Paths or globs, one a line, such as junit*.xml. The test jobs must run in merge request pipelines, before `deploy`, and
  # keep the files as artifacts with `when: always`. GitLab unpacks all into one folder, so put $CI_JOB_ID into each name.
  RESULTS: ""

# With RESULTS it checks the commit that the pipeline tested, and otherwise the request's own. An edit of the description
# starts no pipeline, so retry this job. A fork's pipeline may run in the fork, so the target project is named `upstream`.
evidence:
  stage: deploy
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  script:
    - git config credential.helper '!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'
    - git remote add upstream "$CI_MERGE_REQUEST_PROJECT_URL.git"
    - git fetch upstream "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" "refs/merge-requests/$CI_MERGE_REQUEST_IID/head"
    - test -n "$RESULTS" || git switch --detach "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - git reset --quiet --hard   # An artifact may have replaced a tracked file.
    - git remote remove origin
    - against="refs/remotes/upstream/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" description=$(mktemp)
    - reporter fetch upstream --against "$against"
    - given=(--against "$against" --description "$description") unread=()
    - reporter fetch "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git" --against "$against" || unread=(--unread-fork)
    - |
      if request=$(curl -fsS --header "JOB-TOKEN:$CI_JOB_TOKEN" \
          "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID"); then
        python -I -X utf8 -c 'import json; print(json.load(open(0))["description"] or "")' <<<"$request" >"$description"
      else
        echo "The API did not give the description, so it is checked as it was when this pipeline began."
        printf '%s\n' "$CI_MERGE_REQUEST_DESCRIPTION" >"$description"
        if [ "$CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED" = true ]; then
          echo "GitLab cut it at 2,700 characters. Only the whole lines before that are checked."
          sed -i '$d' "$description"
        fi
      fi
    - while read -r path; do test -z "$path" || given+=("--results=$path"); done <<<"$RESULTS"
    - reporter render "${given[@]}" > report.md || true
    - reporter check "${given[@]}" "${unread[@]}" --leaks --format junit > reporter.xml
  artifacts:
    when: always
    expose_as: Evidence
    paths: [report.md]
    reports:
      junit: reporter.xml

# `store` keeps the runs of the default branch and of tags, and `adopt` the evidence of merged forks. Both need
# EVIDENCE_TOKEN, a protected variable with a token that reads the forks and writes here. So protect the tags too.
store:
  stage: deploy
  rules:
    - if: ($CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_TAG) && $RESULTS && $EVIDENCE_TOKEN
      when: always
  script:
    - git config credential.helper '!f() { echo username=oauth2; echo "password=$EVIDENCE_TOKEN"; }; f'
    - git remote set-url origin "$CI_PROJECT_URL.git"
    - git fetch origin "+refs/heads/*:refs/remotes/origin/*" "+refs/tags/*:refs/tags/*"
    - git reset --quiet --hard
    - given=(); while read -r path; do test -z "$path" || given+=("--results=$path"); done <<<"$RESULTS"
    - since=$CI_COMMIT_BEFORE_SHA; git merge-base --is-ancestor "$since" HEAD 2>/dev/null || since=HEAD^
    # Exit 1 is a verdict on a run that was stored. At a release's tag, reporter finds the release before.
    - store() { reporter report --branch "${given[@]}" "$@" || test $? = 1; }
    - |
      if [ -z "$CI_COMMIT_TAG" ] || ! store; then
        git rev-parse --quiet --verify "$since" && ! git diff --quiet "$since" HEAD -- || { echo "No change to store the run for."; exit 0; }
        store --against "$since"
      fi
    - reporter push origin

adopt:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $EVIDENCE_TOKEN
  script:
    - hash jq || { apt-get update -qq && apt-get install -y -qq jq; }
    - api() { curl -fsS --header "PRIVATE-TOKEN:$EVIDENCE_TOKEN" "$CI_API_V4_URL/projects/$1"; }
    - git config credential.helper '!f() { echo username=oauth2; echo "password=$EVIDENCE_TOKEN"; }; f'
    - git remote set-url origin "$CI_PROJECT_URL.git"
    - |
      merged=$(api "$CI_PROJECT_ID/repository/commits/$CI_COMMIT_SHA/merge_requests")
      for pair in $(jq -r '.[] | select(.state == "merged" and .source_project_id != .target_project_id)
          | "\(.iid):\(.source_project_id)"' <<<"$merged"); do
        git fetch origin "refs/merge-requests/${pair%:*}/head"
        git switch --detach FETCH_HEAD
        reporter fetch --against "$CI_COMMIT_BEFORE_SHA"
        reporter fetch --against "$CI_COMMIT_BEFORE_SHA" "$(api "${pair#*:}" | jq -r .http_url_to_repo)"
        reporter adopt --against "$CI_COMMIT_BEFORE_SHA"
      done

pages:
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_TAG
  script:
    - git fetch origin "+refs/heads/*:refs/remotes/origin/*" "+refs/tags/*:refs/tags/*"
    - git remote set-head origin "$CI_DEFAULT_BRANCH"
    - git switch --detach refs/remotes/origin/HEAD
    - reporter fetch && reporter site -o public
  artifacts:
    paths: [public]
