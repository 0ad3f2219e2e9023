"""Checked, redacted evidence bundles and validation reports from an AI agent's run."""
