"""The three versions that every bundle records."""

TOOL_VERSION = "0.3.0"
FORMAT_VERSION = 3
"""Raised only when an older reporter, which ignores the fields and kinds that it does not know, would be misled."""
RULESET = 3
"""Raised once for each release that adds a rule or sharpens one."""
