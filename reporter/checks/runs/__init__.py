"""Runs of tests, linters, type checkers and builds, and what each still shows."""
