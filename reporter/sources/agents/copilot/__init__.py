"""Reads the sessions of GitHub Copilot CLI, and answers its hooks."""
