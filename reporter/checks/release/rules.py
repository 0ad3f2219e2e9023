"""The rules on a release."""

from reporter.checks.rule import Rule

_RUN = "The release's page has the commands that test the tagged code."
RELEASE_UNCOVERED = Rule(
    "release.uncovered",
    "error",
    "A change in the release has no evidence",
    "Under `check --release`, a change to files that need evidence has none, or its evidence was withdrawn, is of "
    "other code or shows no passing run. It is a warning if the whole suite passed on the tagged code. Only a "
    "release's waiver can waive it.",
    f"Get what was pushed with `reporter fetch`. {_RUN}",
    since=2,
    waivable=False,
    release_may_waive=True,
)
RELEASE_FAILED = Rule(
    "release.failed",
    "error",
    "Evidence in the release is inconsistent or failed",
    "Under `check --release`, a change's evidence is inconsistent, unreadable or rejected, or its tests or those of "
    "the tagged code failed. A change's failed tests are a warning once the whole suite passed on the tagged code. "
    "Only a release's waiver can waive it, and only for a change.",
    "Mend it in a later change and tag that, or accept it under the release's `waivers` in reporter.yaml.",
    since=2,
    waivable=False,
    release_may_waive=True,
)
RELEASE_UNTESTED = Rule(
    "release.untested",
    "warning",
    "No passing run saw the release as a whole",
    "Under `check --release`, no change blocks the release, but the whole suite has not passed on the tagged code.",
    f"Give CI's results of the tag with `--results`. {_RUN}",
    since=2,
    waivable=False,
)
RELEASE_INCOMPLETE = Rule(
    "release.incomplete",
    "warning",
    "The clone may lack part of the release",
    "Under `check --release`, this clone has never fetched the stored evidence, or it lacks a tag that reporter.yaml "
    "names. It is an error if a bundle that may belong to the release cannot be read.",
    "Run `git fetch --tags` and `reporter fetch`.",
    since=2,
    waivable=False,
)
RELEASE_MISSING = Rule(
    "release.missing",
    "error",
    "A release lacks passing evidence for a task",
    "Under `check --release`, a task that reporter.yaml requires has no evidence in that release, or the latest "
    "evidence of one of the release's tasks is inconsistent, did not pass or was rejected.",
    "Add a passing bundle whose manifest names the task and the release.",
    waivable=False,
)
RELEASE_AWAITING = Rule(
    "release.awaiting",
    "warning",
    "A review is still awaited",
    "Under `check --release`, someone in `required_signoffs` has not accepted the release, or a task passed and "
    "awaits a review that neither its evidence nor reporter.yaml records.",
    "Add the sign-off to the release in reporter.yaml.",
    waivable=False,
)
RELEASE_REJECTED = Rule(
    "release.rejected",
    "error",
    "The release was rejected",
    "Under `check --release`, a sign-off rejects the release as a whole.",
    "Whoever rejected it adds a later sign-off that accepts it. A rejection that names a commit lapses when the tag "
    "moves.",
    since=3,
    waivable=False,
)
RELEASE_UNMATCHED = Rule(
    "release.unmatched",
    "error",
    "A decision names nothing in the release",
    "Under `check --release`, a sign-off or a waiver in reporter.yaml names a release, a task, a commit or a rule that "
    "is not there. A bundle whose `supersedes` names no other bundle is a warning, and leaves the answer as it is.",
    "Correct the name, or remove the entry.",
    since=3,
    waivable=False,
)
