# The sources are made up: they were written for this example in VectorStep's formats. No pipeline was run.
title: A confident step that grounding stopped
result: fail
sources:
  - sources/
