"""The list of what is shared.

Invariant: a kind of record or a field that is not named here stays private, so whoever adds one must choose to share
it. The free text in a listed field has been cut down before it gets here.
"""

from typing import Any

from reporter.model.base import Model, Ref
from reporter.model.bundle import stored_form
from reporter.model.change import BranchChange, ChangedTest, Commit, Contribution, FileChange
from reporter.model.claims import Claim, Trace
from reporter.model.code import ChangedFile
from reporter.model.coverage import Coverage, FileLines
from reporter.model.effects import Effect
from reporter.model.evidence import Attempt, Evidence, Records
from reporter.model.packages import Package
from reporter.model.provenance import ClockStep, Damage, Fact, Limit, Settled, SourceFile, ToolVersion
from reporter.model.resolutions import Chain, Gap, Miss, Resolution, Selection, Sighting, TestRun
from reporter.model.session import Command, Edit, Session, Statement, ToolCall
from reporter.model.shortcut import Shortcut
from reporter.model.snapshot import Alike, CodeSeen, Revised
from reporter.model.verification import TestReport, TestResult, TestSummary, Verification
from reporter.model.weakening import Excerpt, Weakening

_STEP = "ref session step at rewound"
_SIGHTING = "ref label excerpt exit_code at value"
_FILE = "path_digest path blob before uncommitted unsure only_tests"
_FIELDS: dict[type[Model], str] = {
    Evidence: "records resolutions earlier_attempts secret_rules prompts share unnamed_files",
    Attempt: "name why records",
    Records: "sources damage clock_steps limits versions facts settled changes packages snapshots alike sessions "
    "statements commands edits tool_calls test_reports coverage revised",
    Ref: "source line pointer row part",
    # Where it came from.
    SourceFile: "name kind sha256 size",
    Damage: "ref reason count",
    ClockStep: "ref previous seconds",
    Limit: "ref text",
    ToolVersion: "ref tool version",
    Fact: "ref label value",
    Settled: "ref rule state since",
    Session: "ref id runtime version parent forked_from title cwd commit models started_at ended_at seconds_at_work "
    "tool_calls lookups_left_out lossy",
    # What was done and said.
    Command: f"{_STEP} text by argv programs cwd result_ref end_step ended_at state exit_code failed background output "
    "output_partial verifications cannot_fail unseen_edits effects hints only_asks gave_envelope variant proving "
    "shortcuts",
    Verification: "kind tool text directory paths filters tiers status idle summary complaint printed_exit "
    "report_files family task everything hook remote cut quiet clean misfired reused read_at rewrites_snapshots "
    "threshold tests unloaded",
    TestResult: "digest ending cases",
    Coverage: "ref files",
    FileLines: "path path_digest blob ran missed excerpts measured lacking",
    TestSummary: "passed failed errors skipped counted failures failed_in line runner parts flaky passed_elsewhere "
    "files_passed_over",
    TestReport: "ref summary declared flaky at",
    Effect: "kind target directory after_runs skips_hooks ended is_sure",
    Edit: f"{_STEP} path tool cwd path_digest added removed cosmetic pragma expectation amounts_to shortcuts undoes",
    ToolCall: f"{_STEP} tool failed",
    Statement: f"{_STEP} speaker text ends_turn inherited claims",
    Claim: "trace sentence line subject success extent scope run passed amount tentative implied dated change "
    "names_test",
    Trace: "ref step is_sure tests",
    # The code.
    BranchChange: "ref branch against base commit on_newer_base is_pushed commits earlier_commits files undone tests "
    "all_tests_read weakenings contributions",
    ChangedTest: "name scope path change was digest line may_be_skipped expects_else hunk",
    Commit: "id subject at",
    Contribution: "source key name partial clone in_ci",
    ChangedFile: _FILE,
    FileChange: f"{_FILE} added removed moved_to by untracked only_in_last_commit",
    Weakening: "kind path test scope what before after hunk",
    Shortcut: "kind path failure evident hunk words",
    Excerpt: "line text",
    Package: "ref folder language name has_tests uses",
    CodeSeen: "ref step base observed folders behind continues files restored",
    Alike: "ref blobs",
    Revised: "ref path_digest before after was_committed hunk",
    # What the assertions found.
    Resolution: "selections chain test_run",
    Selection: "count matches instead witnesses gap caveat",
    Chain: "links breaker comparable late",
    Gap: "ref reason",
    Sighting: _SIGHTING,
    Miss: f"{_SIGHTING} failed",
    TestRun: f"{_SIGHTING} summary succeeded",
}
SHARED = {kind: frozenset(names.split()) for kind, names in _FIELDS.items()}


def listed(evidence: Evidence) -> Any:
    """Give the stored form of what is on the list."""
    return _only_listed(evidence, stored_form(evidence))


def _only_listed(value: object, stored: Any) -> Any:
    if isinstance(value, Model):
        fields = SHARED.get(type(value), ())
        return {name: _only_listed(getattr(value, name), inner) for name, inner in stored.items() if name in fields}
    return list(map(_only_listed, value, stored)) if isinstance(value, list) else stored
