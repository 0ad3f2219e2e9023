"""The three versions that every bundle records."""

TOOL_VERSION = "0.2.0"
FORMAT_VERSION = 2
"""Raised only when an older reporter, which ignores the fields and kinds that it does not know, would be misled."""
RULESET = 2
"""Raised once for each release that adds a rule or sharpens one."""
