title: Every key of a manifest
task: totals
release: v1.0.0
date: 2026-07-05
supersedes: llm-task
result: pass
notes: notes.md
sources:
  - sources/sess*.jsonl
  - {path: sources/latency.json, kind: probe}
  - {path: sources/gateway.log, kind: text}
session: 5f1c2a90-7b3e-4c11-8d42-0a9e6b7c3d58
scope: []
test_commands: [./verify]
clock_tolerance: 3
earlier_attempts:
  - {name: first, why: A test failed., sources: sources/first.jsonl}
assertions:
  - {says: The status is green, id: green, found: {command: "status*", exit: 0, at: $.state, equals: green, count: 1}}
  - {says: It is quick, found: {source: sources/latency.json, at: $.p95_ms, matches: "^9"}}
  - {says: No error was logged, never: {source: sources/gateway.log, text: ^ERROR}}
  - {says: The tests ran after the edit, order: [{edit: "*totals.py"}, {command: pytest -q}]}
  - {says: Three tests pass, tests: {command: "pytest*", passed: 3, failed: 0, errors: 0, skipped: 0, total: 3}}
  - {says: The page looks right, manual: Opened in a browser.}
policy:
  model: mock/*
  versions: {openclaw: "2026.9"}
  argv: {require: --json, forbid: --deliver}
waivers:
  - {rule: test.masked, reason: The next run shows it., source: "sources/*", message: pytest}
redact:
  replace: {gateway-one: gateway-host}
  keep_env: [SHOP_MODE]
