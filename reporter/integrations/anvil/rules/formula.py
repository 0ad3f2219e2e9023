"""Anvil's evidence gate, recomputed from a task's definition and a submission."""

import re

from reporter.integrations.anvil.records import Proof, Requirement, Submission, Task

_TEST_RUNNERS = (
    "pytest", "cargo test", "npm test", "npx jest", "python -m unittest", "go test",
    "mvn test", "gradle test", "make test",
)  # fmt: skip
_ONLY_COLLECTS = re.compile(r"(?<![a-z0-9-])--(?:co|collect-only)(?:[\s=]|$)")
_PULL_REQUEST = re.compile(r"\bpr\b|pull request")
_PLACEHOLDER = re.compile(r"<[^<>]+>")


def missing(task: Task, submission: Submission, *, placeholders: bool = True) -> list[str]:
    """What the gate still asks for; it passes if there is nothing. Before 0.4, `<x>` was not a placeholder."""
    unmet = [item for item in task.required_evidence if not _has_evidence(item.lower(), submission, placeholders)]
    unmet += [each.label for each in task.required_proofs if not satisfying(each, submission.proofs)]
    return list(dict.fromkeys(unmet))


def satisfying(requirement: Requirement, proofs: list[Proof]) -> list[Proof]:
    """The proofs that meet a requirement. One is enough for Anvil, whatever came after it."""
    match requirement.kind:
        case "command":
            same = (each for each in proofs if each.command == requirement.command)
            return [each for each in same if each.exit_code in requirement.passing_exit_codes]
        case "link":
            return [e for e in proofs if e.kind == "link" and (requirement.link_contains or "") in (e.url or "")]
    return [each for each in proofs if each.kind == requirement.kind]


def _has_evidence(item: str, submission: Submission, placeholders: bool) -> bool:
    if "test" in item:
        commands = [each.lower() for each in submission.commands]
        return any(runner in each and not _ONLY_COLLECTS.search(each) for each in commands for runner in _TEST_RUNNERS)
    if _PULL_REQUEST.search(item):
        return bool(submission.pr_url)
    if "screenshot" in item:
        return bool(submission.screenshots)
    if "files changed" in item:
        return bool(submission.files)
    first, *rest = pieces = _PLACEHOLDER.split(item)
    if not (placeholders and rest and "".join(pieces).strip()):
        return any(item in remark.lower() for remark in submission.remarks)
    # Bounded, atomic groups keep the search linear on hostile text.
    pattern = re.escape(first) + "".join(rf"(?>\S{{1,500}}?{re.escape(piece)})" for piece in rest)
    return any(re.search(pattern, remark.lower()) for remark in submission.remarks)
