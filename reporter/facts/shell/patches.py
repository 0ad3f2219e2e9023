"""Reads the `apply_patch` format that OpenClaw and Codex share."""

import re

_HEADER = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


def patched_paths(patch: str) -> list[str]:
    """List the files that a patch adds, changes, moves or deletes."""
    return list(dict.fromkeys(path.strip() for path in _HEADER.findall(patch)))
