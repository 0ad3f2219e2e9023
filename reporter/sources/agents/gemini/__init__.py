"""Gemini CLI: its sessions and its hooks."""
