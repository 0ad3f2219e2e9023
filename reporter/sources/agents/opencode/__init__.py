"""Reads the exports and the database of OpenCode, and answers its plugin."""
