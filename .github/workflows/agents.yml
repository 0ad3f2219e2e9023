# Agents change what they write without notice. This runs the newest release of each, and fails when reporter misreads it.
name: Agents

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install . pytest
      - run: python -m tests.live.record --version latest -o "$RUNNER_TEMP/recordings"
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: reports
          path: ${{ runner.temp }}/recordings/*/report
