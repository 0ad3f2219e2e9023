"""The rules, described in their own words."""

import textwrap
from collections.abc import Iterable

from reporter.checks.rule import Rule

_WIDTH = 88


def rule_text(rule: Rule) -> str:
    """Describe one rule for a terminal."""
    terms = rule.severity + ("" if rule.waivable or rule.release_may_waive else ", never waivable")
    paragraphs = (textwrap.fill(text, _WIDTH) for text in (rule.meaning, f"What to do: {rule.cure}"))
    return "\n\n".join([f"{rule.id} ({terms}): {rule.summary}", *paragraphs])


def rule_list(rules: Iterable[Rule]) -> str:
    return "\n".join(f"{rule.id:<24}{rule.severity:<9}{rule.summary}" for rule in sorted(rules, key=lambda r: r.id))
