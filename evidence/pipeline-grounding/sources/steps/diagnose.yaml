name: diagnose
executor: gateway
executor_config:
  agent: storage
prompt_template: Find what fills the volume.
grounding:
  enforce: true
verifier:
  executor: gateway
  executor_config:
    agent: second-opinion
  mode: independent
  trigger:
    always: true
