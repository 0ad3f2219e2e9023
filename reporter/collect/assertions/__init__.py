"""Finds, in the raw input, the facts that decide the author's assertions."""
