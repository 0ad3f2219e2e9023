name: reporter
description: Check evidence bundles, write the step summary, and keep one comment on the pull request up to date.
branding: {icon: check-square, color: green}

inputs:
  paths:
    description: Bundles or folders of them, one a line.
    default: evidence
  against:
    description: The ref to compare with. On a pull request or in a merge queue, it defaults to the base branch.
    default: ""
  release:
    description: A release in reporter.yaml whose required tasks must have passing evidence.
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
  token:
    description: The token for the comment.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 if the check passed, 1 if it failed, 2 if it could not be done.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - if: inputs.leaks == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/reporter-secret-rules
        key: reporter-secret-rules-${{ runner.os }}-${{ runner.arch }}-${{ steps.install.outputs.rules-version }}

    - id: check
      shell: bash
      env:
        REPORTER: ${{ steps.install.outputs.reporter }}
        KF_RULE_CACHE_DIR: ${{ runner.temp }}/reporter-secret-rules
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REQUIRE_PASS: ${{ inputs.require-pass }}
        INPUT_LEAKS: ${{ inputs.leaks }}
        INPUT_COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
