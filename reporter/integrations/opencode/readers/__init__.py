"""Reads and finds the sessions of OpenCode."""
