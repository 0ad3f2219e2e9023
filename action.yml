name: reporter
description: Check a pull request's evidence, put its report in the step summary, and keep one comment up to date.
branding: {icon: check-square, color: green}

inputs:
  results:
    description: >-
      The JUnit and coverage files of this run's tests: paths or globs, one a line. On a push of a tag or of the default branch
      they are stored as evidence, which needs `contents` write permission.
    default: ""
  paths:
    description: Bundles or folders of them, one a line, in place of the stored evidence and `evidence/`.
    default: ""
  against:
    description: The ref to compare with. On a pull request or in a merge queue, it defaults to the base branch.
    default: ""
  release:
    description: A release to check, by its tag or its name in reporter.yaml.
    default: ""
  config:
    description: A reporter.yaml to use in place of the nearest one.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  require-pass:
    description: Fail unless every outcome is a pass.
    default: "false"
  leaks:
    description: Rescan the bundles for secrets with today's rules.
    default: "true"
  comment:
    description: Keep a comment on the pull request. This needs `pull-requests` write permission.
    default: "true"
  adopt:
    description: On a push, check nothing, and copy in the evidence of merged forks. This needs `contents` write permission.
    default: "false"
  recheck:
    description: >-
      When a description is edited, check nothing, and run again the job of this name, which has the results.
      This needs GitHub, and `actions` write permission.
    default: ""
  token:
    description: The token for the forge's API, and for reading a fork.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 if the check passed, 1 if it failed, 2 if it could not be done.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  # The first steps may fail without ending the action: the last one must still say that the check did not run.
  steps:
    - id: python
      continue-on-error: true
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.12"
        update-environment: false

    - id: cache
      if: inputs.recheck == ''
      continue-on-error: true
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh" key

    - if: inputs.recheck == ''
      continue-on-error: true
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/reporter-cache
        key: ${{ steps.cache.outputs.key }}

    - id: install
      if: inputs.recheck == ''
      continue-on-error: true
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - id: check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        REPORTER: ${{ steps.install.outputs.reporter }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REQUIRE_PASS: ${{ inputs.require-pass }}
        INPUT_LEAKS: ${{ inputs.leaks }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_ADOPT: ${{ inputs.adopt }}
        INPUT_RECHECK: ${{ inputs.recheck }}
        INPUT_TOKEN: ${{ inputs.token }}
        JOB_TOKEN: ${{ github.token }}
        EVENT_ACTION: ${{ github.event.action }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_STATE: ${{ github.event.pull_request.state }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref }}
        QUEUE_REF: ${{ github.event.merge_group.head_ref }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/action/main.sh"
