"""The guide for whoever runs CI, and the recipe for claude-code-action."""

import re
from datetime import UTC, datetime, timedelta
from textwrap import dedent

from ruamel.yaml import YAML

from tests.agents import Claude
from tests.guides.reader import SITE, blocks

ACTION = f"example/reporter@{'c' * 40}"
TURN_ON = "git add -A && git commit -m 'Turn on reporter' && git push origin HEAD"


def workflows_in(page):
    return [block.content.replace("<reporter>", ACTION) for block in blocks(SITE / page) if block.info == "yaml"]


def test_from_an_empty_repository_to_a_gate_that_ci_satisfies(reader):
    reader.types(f"reporter enable --forge github --action {ACTION} && {TURN_ON}")
    assert workflows_in("ci.md")[0] == (reader.root / ".github/workflows/reporter.yml").read_text("utf-8")
    assert "for which evidence is required" in reader.follows("ci.md")


def test_the_guide_shows_the_lines_that_enable_prints(reader):
    _, tests, recheck = map(YAML(typ="safe").load, workflows_in("ci.md"))
    reader.writes(".github/workflows/tests.yml", "on: pull_request\njobs:\n  test:\n    steps: [{run: pytest}]\n")
    printed = re.findall(r"(?m)(?:^ {6}.*\n)+", reader.types(f"reporter enable --forge github --action {ACTION}"))
    job = tests["jobs"]["test"]
    step = job["steps"][-1] | {"with": {"results": "junit*.xml"}}
    due = [{"permissions": job["permissions"], "steps": [step]}, recheck]
    assert [YAML(typ="safe").load(dedent(block)) for block in printed] == due


def test_a_session_in_a_job_is_shared_by_its_push(reader):
    reader.types(f"reporter enable --agent claude && {TURN_ON}")
    reader.types("cd .. && rm -rf shop && git clone -q origin.git shop")
    (steps,) = map(YAML(typ="safe").load, workflows_in("forges.md"))
    assert reader.types(f"{steps[-1]['run']} >/dev/null && git status --short") == ""

    reader.types("git switch -c claude/totals")
    reader.writes("cart.py", text := "total = sum\n")
    session = Claude(cwd=str(reader.root), start=datetime.now(UTC) - timedelta(seconds=3), gitBranch="claude/totals")
    session.hears("Go.").uses("Write", {"file_path": str(reader.root / "cart.py"), "content": text})
    session.save(reader.home / ".claude/projects" / re.sub(r"\W|_", "-", str(reader.root)))
    reader.types("git add -A && git commit -m Totals && git push origin HEAD")
    reader.types("git clone -q -b claude/totals ../origin.git ../ci && cd ../ci && reporter fetch")
    assert "Claude Code" in reader.types("cd ../ci && reporter render")
