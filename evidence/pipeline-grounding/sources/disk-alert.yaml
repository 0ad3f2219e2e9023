name: disk-alert
stage: production
trigger:
  match:
    alert: disk
steps:
  - use: diagnose

  # This executor leaves no trace to ground, so a check guards the step.
  - name: free-space
    executor: openclaw
    executor_config:
      agent: janitor
    prompt_template: Remove expired exports.
    deterministic_checks:
      - type: shell
        name: below-80-percent
        run: ./volume-below 80

  - name: close-incident
    executor: gateway
    executor_config:
      agent: storage
    prompt_template: Confirm that it will not recur.
    grounding:
      enforce: true
