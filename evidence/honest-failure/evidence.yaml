title: The rounding fix passes its tests and misses its gate
release: v0.3.0
result: fail
notes: notes.md
sources: sources/

assertions:
  - id: tests
    says: The five tests passed
    tests: {command: "python3 -m pytest*", passed: 5, failed: 0}
  - id: no-exit-code
    says: The hook's proof has no exit code, which Anvil writes as -1
    found: {event: evidence.submitted, at: "$.payload_json.proofs[0].exit_code", equals: -1}
