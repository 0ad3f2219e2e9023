"""One folder for each outside system. The core finds them through entry points, and imports none."""
