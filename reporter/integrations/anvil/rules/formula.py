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
    unmet += [required.label for required in task.required_proofs if not satisfying(required, submission.proofs)]
    return list(dict.fromkeys(unmet))


def satisfying(requirement: Requirement, proofs: list[Proof]) -> list[Proof]:
    """The proofs that meet a requirement. One is enough for Anvil, whatever came after it."""
    if requirement.kind == "command":
        same = (proof for proof in proofs if proof.command == requirement.command)
        return [proof for proof in same if proof.exit_code in requirement.passing_exit_codes]
    of_its_kind = [proof for proof in proofs if proof.kind == requirement.kind]
    if requirement.kind == "link":
        return [link for link in of_its_kind if (requirement.link_contains or "") in (link.url or "")]
    return of_its_kind


def _has_evidence(item: str, submission: Submission, placeholders: bool) -> bool:
    if "test" in item:
        commands = [command.lower() for command in submission.commands]
        return any(runner in line and not _ONLY_COLLECTS.search(line) for line in commands for runner in _TEST_RUNNERS)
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
