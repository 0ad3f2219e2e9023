"""Bundles against what is around them: a branch, a report file, a release."""
