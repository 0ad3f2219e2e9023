"""A verdict for a terminal or a CI log."""

import re

from reporter.checks.rule import Finding, plural
from reporter.checks.verdict import Verdict
from reporter.model.change import GIT
from reporter.render import wording
from reporter.render.escape import one_line, visible
from reporter.render.headline import answers, headline

# GitHub acts on a line that begins with "::". It and Azure also act on "##[" or "##vso[" anywhere.
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|#(?=#[\w-]{0,20}\[)", re.MULTILINE)
_COLOURS = {
    "consistent": "1;32",
    "inconsistent": "1;31",
    "error": "1;31",
    "warning": "1;33",
    "waived": "1",
    "aside": "2",
}
_FINDINGS_SHOWN = 25


def inert(text: str) -> str:
    """Text that can drive neither a terminal nor a CI runner."""
    return _RUNNER_COMMAND.sub(r"\g<0> ", visible(text))


def verdict_text(name: str, verdict: Verdict, colour: bool = False) -> str:
    def paint(style: str, text: str) -> str:
        line = inert(one_line(text))
        return f"\x1b[{_COLOURS[style]}m{line}\x1b[0m" if colour and style else line

    def finding_lines(finding: Finding) -> list[str]:
        lines = [f"  {paint(finding.standing, finding.standing)} {finding.rule}: {paint('', finding.message)}"]
        lines += [f"      {paint('aside', f'reason: {finding.waiver}')}"] if finding.waived else []
        return lines + [f"      {paint('aside', f'at {ref}')}" for ref in dict.fromkeys(finding.refs) if ref != GIT]

    lines = [f"{paint('', name)}: {paint(verdict.consistency, answers(verdict))}"]
    lines.append(f"  {paint('', str(headline(verdict)))}")
    lines += [line for finding in verdict.findings[:_FINDINGS_SHOWN] for line in finding_lines(finding)]
    if more := verdict.findings[_FINDINGS_SHOWN:]:
        lines.append(f"  … and {plural(len(more), 'more finding')}; `reporter check --format json` lists them all.")
    rules = f"{plural(len(verdict.rules_passed), 'rule')} passed, and {len(verdict.rules_idle)} had nothing to check."
    return "\n".join([*lines, *(f"  {paint('aside', line)}" for line in (rules, *wording.notes(verdict)))])
