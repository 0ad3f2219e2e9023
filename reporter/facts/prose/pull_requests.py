"""The description that a command line gives a pull request, where a reviewer will read its claims."""

import re
from itertools import pairwise

from reporter.facts.shell.line import ShellLine

_HERE_DOCUMENT = re.compile(r"""(?:--body|-b|--body-file|-F)[ =](?:"\$\(cat |- )<<-? ?['"]?(\w{1,40})['"]?.{0,200}\n""")


def pull_request_body(text: str, line: ShellLine) -> str | None:
    """What `gh pr create` or `gh pr edit` was given as a body, if the line itself holds it."""
    argv = next((argv for argv in line.commands if argv[:3] in {("gh", "pr", "create"), ("gh", "pr", "edit")}), None)
    if argv is None:
        return None
    if opening := _HERE_DOCUMENT.search(text, max(text.find("gh pr "), 0)):
        return text[opening.end() :].partition(f"\n{opening[1]}")[0]
    bodies = [value for option, value in pairwise(argv) if option in {"--body", "-b"}]
    bodies += [word.removeprefix("--body=") for word in argv if word.startswith("--body=")]
    return bodies[-1] if bodies else None
