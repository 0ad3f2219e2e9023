"""OpenClaw: its sessions, envelopes and plugins. pi writes the same sessions."""
