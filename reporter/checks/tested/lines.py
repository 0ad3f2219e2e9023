"""Which of the changed lines ran."""

from dataclasses import dataclass

from reporter.checks.case import Case, view
from reporter.model.coverage import FileLines


@dataclass(frozen=True)
class ChangedLines:
    files: list[FileLines]

    @property
    def ran(self) -> int:
        return sum(len(file.ran) for file in self.files)

    @property
    def missed(self) -> int:
        return sum(len(file.missed) for file in self.files)

    @property
    def changed(self) -> int:
        return self.ran + self.missed

    @property
    def percent(self) -> float:
        return 100 * self.ran / self.changed if self.changed else 100

    @property
    def lacking(self) -> list[str]:
        """List the files that have new code, and that no coverage file speaks of."""
        return [file.path for file in self.files if file.lacking]


@view
def changed_lines(case: Case) -> ChangedLines | None:
    """It is None unless the coverage of this very code was measured."""
    return next((ChangedLines(coverage.files) for coverage in case.records.coverage), None)
