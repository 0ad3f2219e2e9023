# The commands and their output are from OpenClaw 2026.9.6 with a scripted model.
# The captures' times and the small registry are made up for this example.
title: Smoke run of OpenClaw as a direct worker
task: direct-shell profile
result: pass

sources:
  - sources/

policy:
  model: lmstudio/js2/gpt-oss-120b
  argv:
    require: [--isolated, --auth-env-only]
    forbid: [--fallback, --deliver]

assertions:
  - says: The worker gave exactly the reply that its brief asked for
    found: {command: "openclaw agent exec*", exit: 0, at: $.final, equals: openclaw-smoke-ok}
