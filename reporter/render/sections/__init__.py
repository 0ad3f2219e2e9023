"""One module per section of the report. Each has a `Section` at its top level."""
