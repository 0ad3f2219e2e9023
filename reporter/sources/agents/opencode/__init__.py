"""OpenCode: its exports, its database and its plugin."""
