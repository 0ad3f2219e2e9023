"""The rules, described in their own words."""

import textwrap
from collections.abc import Iterable
from itertools import groupby

from reporter.checks.rule import Rule
from reporter.render.templating import environment

_WIDTH = 88


def rule_text(rule: Rule) -> str:
    """Describe one rule for a terminal."""
    terms = rule.severity + ("" if rule.waivable or rule.release_may_waive else ", never waivable")
    paragraphs = (textwrap.fill(text, _WIDTH) for text in (rule.meaning, f"What to do: {rule.cure}"))
    return "\n\n".join([f"{rule.id} ({terms}): {rule.summary}", *paragraphs])


def rule_list(rules: Iterable[Rule]) -> str:
    return "\n".join(f"{rule.id:<24}{rule.severity:<9}{rule.summary}" for rule in sorted(rules, key=lambda r: r.id))


def rule_page(rules: Iterable[Rule]) -> str:
    """Write the manual's reference page of the rules."""
    ordered = sorted(rules, key=lambda rule: rule.id)
    families = [(name, list(group)) for name, group in groupby(ordered, key=lambda rule: rule.id.partition(".")[0])]
    return environment().get_template("rules.md.j2").render(families=families)
