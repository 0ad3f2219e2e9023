# An exchange with OpenClaw 2026.5.18 and a scripted model, saved without its Authorization header.
title: A recipe review through llm-task
task: recipe review
result: pass

sources:
  - sources/review.har
  - sources/openclaw-version.txt

policy:
  model: verde/js2/gpt-oss-120b
  versions: {openclaw: 2026.5.18}
