name: setup-python
description: Names the Python that runs the tests.
inputs:
  python-version: {description: Not heeded.}
  update-environment: {description: Not heeded.}
outputs:
  python-path: {description: The interpreter., value: "${{ steps.found.outputs.path }}"}
runs:
  using: composite
  steps:
    - id: found
      shell: bash
      run: echo "path=$STAND_IN_PYTHON" >>"$GITHUB_OUTPUT"
