"""Anvil, a task tracker: its event log, replies and proofs, and its evidence gate."""
