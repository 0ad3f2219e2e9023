"""Reads and finds the sessions of GitHub Copilot CLI."""
