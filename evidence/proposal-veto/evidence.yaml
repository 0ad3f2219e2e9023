# The sources are made up: they were written for this example in the format of a proposal folder. No model was called.
title: A proposal that ran well and was vetoed
result: pass
sources:
  - sources/
policy:
  model: lakeside/open/tern-70b
