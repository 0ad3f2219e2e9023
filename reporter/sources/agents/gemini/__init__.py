"""Reads the sessions of Gemini CLI, and answers its hooks."""
