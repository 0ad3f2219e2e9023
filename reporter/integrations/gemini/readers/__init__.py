"""Reads and finds the sessions of Gemini CLI."""
