"""Holds what the hooks keep under the git directory.

An agent's hook runs on every command, so these modules import only the cheap parts of the standard library.
"""
