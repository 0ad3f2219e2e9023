"""Anvil in a report: its gates, and its acts on the timeline."""
