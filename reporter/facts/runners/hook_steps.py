"""The line that a hook manager prints for each of its steps."""

from typing import NamedTuple

from reporter.facts.runners.output import line_pattern, quote

_MOST = 30
_PRE_COMMIT = r"(?P<name>\w(?>(?:[^\n.]|\.(?!\.)){0,80}))\.{3,80}+(?:(?P<passed>Passed)|Failed)$"
_LEFTHOOK = r" {0,2}(?:(?P<passed>✔️?|✓)|🥊|✗) ++(?P<name>[\w:./-]{1,60}+)(?: \([0-9.]{1,9} seconds\)| ++· [^\n]*+)? *+$"
_LEFTHOOK_SUMMARY = r"summary: \(done in |[✓✗] [0-9]{1,4} (?:passed|failed) · "


class HookStep(NamedTuple):
    name: str
    passed: bool
    line: str


def hook_steps(text: str) -> list[HookStep]:
    """Each step's last result in `plain` text. Steps that were skipped are left out."""
    found = list(line_pattern(_PRE_COMMIT).finditer(text))
    if summary := line_pattern(_LEFTHOOK_SUMMARY).search(text):  # before it, such lines may be a runner's
        found += line_pattern(_LEFTHOOK).finditer(text, summary.end())
    steps = {step["name"]: HookStep(quote(step["name"]), bool(step["passed"]), quote(step[0])) for step in found}
    return list(steps.values())[:_MOST]
