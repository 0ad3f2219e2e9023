"""GitHub Copilot CLI: its sessions and its hooks."""
