"""The three versions that every bundle records."""

TOOL_VERSION = "0.1.0"
FORMAT_VERSION = 1
"""Raised when the stored JSON changes in a way that an older reporter could not open."""
RULESET = 1
"""Raised when a rule is added. A rule newer than a bundle's ruleset only warns."""
