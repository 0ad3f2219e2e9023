"""Cursor's transcripts hold what was said and asked for. Only its hooks are given the results."""
