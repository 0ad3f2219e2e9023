"""Cursor's transcripts hold what was said and asked for, and no result."""
