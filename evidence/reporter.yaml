# The releases of the made-up project in evidence/.
releases:
  - name: v0.3.0
  - name: v0.4.0
    required_tasks: ["v0.4.0:T001"]
    signoffs:
      - {task: "v0.4.0:T001", by: release-team, decision: accepted, date: 2026-12-25}
