"""Which of the changed lines ran."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporter.checks.case import Case, view
from reporter.checks.catalogue import TEST_UNEXERCISED
from reporter.checks.rule import Observation, first_few
from reporter.checks.runs.drift import unseen_by
from reporter.checks.runs.runs import snapshots
from reporter.checks.settings import Settings
from reporter.model.base import Ref
from reporter.model.coverage import FileLines
from reporter.model.roles import is_measurable
from reporter.model.snapshot import Snapshot

_NAMED = 3
_SELDOM_MEASURED = (".sh", ".bash", ".sql")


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
    def unmeasured(self) -> list[str]:
        return [file.path for file in self.files if not file.measured]

    @property
    def lacking(self) -> list[str]:
        """List the files that have new code, and that no coverage file speaks of."""
        return [file.path for file in self.files if file.lacking]


@view
def changed_lines(case: Case) -> ChangedLines | None:
    """It is None unless the coverage of this very code was measured."""
    now = {file.path_digest: file.blob for file in case.target.code.files} if case.target else {}
    for coverage in case.records.coverage:
        seen = snapshots(case).get((coverage.ref.source, coverage.step))
        # Even a new comment moves the lines.
        if seen and not unseen_by(case, seen[1]) and all(now.get(f.path_digest) == f.blob for f in coverage.files):
            return ChangedLines(coverage.files)
    return None


def required_coverage(case: Case, settings: Settings) -> Iterator[Observation]:
    lines, least = changed_lines(case), settings.coverage
    if least is None or not (code := new_code(case)) or not (lines or settings.brings_results):
        return
    asked = f"`require_coverage` asks that {least:g}% of the changed lines run"
    assert case.target
    beyond_comments = {found.path for found in unseen_by(case, Snapshot(case.target.snapshot.base, {}))}
    if unmeasured := lines.lacking if lines else [path for path in code if path in beyond_comments]:
        message = f"{asked}, and this check was given no coverage of {first_few(unmeasured, _NAMED, 'file')}."
        yield TEST_UNEXERCISED.broken(message, *(Ref(source=path) for path in unmeasured[:_NAMED]))
    if lines:
        worst = sorted((file for file in lines.files if file.missed), key=lambda file: -len(file.missed))[:_NAMED]
        yield TEST_UNEXERCISED.expect(
            lines.ran * 100 >= least * lines.changed,
            f"{asked}, and {lines.ran:,} of {lines.changed:,} did ({int(lines.percent)}%).",
            *(Ref(source=file.path, line=file.missed[0]) for file in worst),
        )


def new_code(case: Case) -> list[str]:
    """List the source files to which a branch adds lines."""
    files = case.records.change.files if case.records.change else []
    paths = (file.path for file in files if file.added and not file.only_tests)
    return [path for path in paths if is_measurable(path) and not path.endswith(_SELDOM_MEASURED)]
