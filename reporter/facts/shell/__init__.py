"""Reads what a command line does, and what its output says."""
