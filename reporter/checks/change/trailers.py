"""Waivers that a branch's commits give, where a reviewer sees them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase

from reporter.checks.rule import RULES, Finding, all_rules, gravest_first, quote
from reporter.model.errors import did_you_mean


def granted(trailers: Iterable[tuple[str, str]], unwaivable: Collection[str]) -> dict[str, str]:
    """Give the reason for each rule that is waived."""
    return {rule: reason for rule, reason in trailers if not _flaw(rule, reason, unwaivable)}


def refusals(trailers: Iterable[tuple[str, str]], unwaivable: Collection[str]) -> Iterator[str]:
    """They are no findings: only rewriting the branch's history would clear one."""
    for rule, reason in trailers:
        if flaw := _flaw(rule, reason, unwaivable):
            yield f"The trailer that waives {quote(rule)} does not count: {flaw}"


def waived(findings: Iterable[Finding], reasons: Mapping[str, str]) -> list[Finding]:
    marked = (replace(finding, waiver=finding.waiver or reasons.get(finding.rule)) for finding in findings)
    return gravest_first(marked)


def refusal(rule: str, unwaivable: Collection[str], *, by_a_release: bool = False) -> str | None:
    """Say why a waiver of this rule does not count, if it does not."""
    if rule not in all_rules():
        return f"there is no such rule. {did_you_mean(rule, RULES)}".strip()
    may_be_waived = RULES[rule].waivable or (by_a_release and RULES[rule].release_may_waive)
    if not may_be_waived or any(fnmatchcase(rule, pattern) for pattern in unwaivable):
        return "that rule cannot be waived here."
    return None


def _flaw(rule: str, reason: str, unwaivable: Collection[str]) -> str | None:
    return refusal(rule, unwaivable) or (None if reason else "it gives no reason. Write `Reporter-Waive: RULE REASON`.")
