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
            yield f"The trailer that waives {quote(rule)} does not count: {flaw}".strip()


def waived(findings: Iterable[Finding], reasons: Mapping[str, str]) -> list[Finding]:
    marked = (replace(finding, waiver=finding.waiver or reasons.get(finding.rule)) for finding in findings)
    return gravest_first(marked)


def _flaw(rule: str, reason: str, unwaivable: Collection[str]) -> str | None:
    if rule not in all_rules():
        return f"there is no such rule. {did_you_mean(rule, RULES)}"
    if not RULES[rule].waivable or any(fnmatchcase(rule, pattern) for pattern in unwaivable):
        return "that rule cannot be waived here."
    return None if reason else "it gives no reason. Write `Reporter-Waive: RULE REASON`."
