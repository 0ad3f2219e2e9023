"""The evidence of a branch: which steps of which sessions are its own, its change, and the code that each run saw."""
