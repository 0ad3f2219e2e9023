"""One module per section of the report. Each decorates a function with `section`."""
