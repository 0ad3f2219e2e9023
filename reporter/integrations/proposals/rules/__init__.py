"""Proposal folders: role traces, reviews and the veto."""
