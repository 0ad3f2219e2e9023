policy: {versions: {node: "24"}}
redact: {keep_env: [SHOP_MODE]}
unwaivable: [statement.*]
require_evidence: [src/]
clock_tolerance: 5
site: {name: Format 1}
releases:
  - name: v1.0.0
    required_tasks: [totals]
    signoffs:
      - {task: totals, by: release-team, decision: accepted, date: 2026-07-06, note: Checked.}
