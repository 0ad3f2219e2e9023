"""Finds the rollout that another goes on from. A fork, or a thread that was reverted, only points to its history."""

import re
from pathlib import Path

from reporter.sources.json_text import Row
from reporter.sources.source import Source

_ROLLOUT_ID = re.compile(r"[0-9a-f-]{36}")


def history_file(source: Source, base: Row) -> Source | None:
    """It is looked for by its id, beside the source and in the folders of days that the source lies in."""
    if not (source.path and _ROLLOUT_ID.fullmatch(base["thread_id"])):
        return None
    for folder, pattern in _places(source.path.absolute()):
        for path in sorted(folder.glob(f"{pattern}rollout-*{base['thread_id']}.jsonl*")):
            found = source.beside(folder, str(path.relative_to(folder)), f"history/{path.name}")
            if found and not path.samefile(source.path):
                if path.suffix == ".jsonl":  # What the parent did later is no part of this evidence.
                    found.size = min(found.size, max(0, int(base.get("end_byte_offset", found.size))))
                return found
    return None


def _places(path: Path) -> list[tuple[Path, str]]:
    days = path.parents[:3]
    if len(path.parents) > 4 and all(folder.name.isdigit() for folder in days):
        return [(path.parents[3], "*/*/*/"), (path.parents[4] / "archived_sessions", "")]
    return [(path.parent, "")]
