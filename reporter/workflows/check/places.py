"""Where an annotation goes: always to a file that a reviewer can open."""

import os
from functools import cached_property
from pathlib import Path

from reporter.checks.rule import Finding
from reporter.git.program import Repository
from reporter.model.bundle import REPORT_FILE
from reporter.model.config import CONFIG_FILE
from reporter.render.results import Checked, Place, Result

_FROM_THE_ROOT = ("repo.", "test.weakened", "test.unrun", "test.unexercised")


class Places:
    """Raw sources are seldom committed. Without them a finding points at its line in the report, or at the bundle."""

    def __init__(self, start: Path) -> None:
        self._repository = Repository.around(start)

    def locate(self, result: Result, finding: Finding | None) -> Place:
        if finding:
            # The rules about a branch name files from the root. All others name them from the bundle.
            root = [self._repository.root] if self._repository and finding.rule.startswith(_FROM_THE_ROOT) else []
            for ref in finding.refs:
                for folder in root if result.stored else (result.file.parent, *root):
                    if place := self._committed(folder / ref.source, ref.line or 1):
                        return place
            report = result.file.with_name(REPORT_FILE)
            if isinstance(result, Checked) and self._committed(report) and (line := _line_with(report, finding.rule)):
                return Place(self._name(report), line)
        if result.stored:
            return Place(CONFIG_FILE, in_repository=False)
        return self._committed(result.file) or Place(self._name(result.file), in_repository=False)

    def _committed(self, file: Path, line: int = 1) -> Place | None:
        if not os.path.isfile(file):  # noqa: PTH113 (it also says no to a name that is too long)
            return None
        name = self._name(file)
        return Place(name, line) if not self._repository or name in self._taken else None

    def _name(self, file: Path) -> str:
        return (self._repository and self._repository.name_of(file)) or Path(os.path.relpath(file)).as_posix()

    @cached_property
    def _taken(self) -> set[str]:
        return self._repository.files() if self._repository else set()


def _line_with(report: Path, rule: str) -> int | None:
    before, found, _ = report.read_bytes().partition(f"`{rule}`".encode())
    return before.count(b"\n") + 1 if found else None
