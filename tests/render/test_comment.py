import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reporter import api
from reporter.checks.catalogue import TIME_ORDER
from reporter.checks.judge import judge
from reporter.checks.rule import Citation
from reporter.model.assertions import DeclaredAssertion
from reporter.model.base import Ref
from reporter.model.declarations import Declarations, Waiver
from reporter.render.brief import Brief
from reporter.render.comment import MAX_COMMENT_BYTES, Comment
from reporter.render.results import Checked
from reporter.render.verdict_json import verdict_json
from tests.git_world import sealed
from tests.world import Agent

hostile = st.lists(
    st.sampled_from(["```", "\n", "</details>", "<h1>", "@someone", "|", "😀" * 500, "&" * 500, "<!--", "{{", " "]),
    min_size=1,
).map("".join)


def checked(name, text="Late.", errors=0):
    bundle = sealed(declarations=Declarations(title=text))
    cited = [Citation(Ref(source=text, line=line), text) for line in (1, 2)]
    verdict = judge(bundle, None, [TIME_ORDER.broken(f"{n} {text}", *cited) for n in range(errors)])
    file = Path(name, "bundle.json")
    shown = {"text": "", "entry": verdict_json(name, verdict), "brief": Brief.of(file, bundle, verdict)}
    return Checked(name=name, file=file, findings=verdict.findings, fails=verdict.fails(), shortfall=None, **shown)


def text_of(results, limit=MAX_COMMENT_BYTES):
    comment = Comment()
    for each in results:
        comment.add(each)
    return comment.text(limit)


@settings(max_examples=20)
@given(hostile, st.sampled_from([1, 40]), st.sampled_from([500, 5000, MAX_COMMENT_BYTES]))
def test_any_text_fits_and_stays_text(text, bundles, limit):
    comment = text_of([checked("a", text, errors=35)] * bundles, limit)
    assert 0 < len(comment.encode()) <= limit
    assert "inconsistent" in comment.lower()
    html = MarkdownIt("commonmark").enable("table").render(comment + "\n# The end")
    assert re.findall("<h1>.*", html) == ["<h1>The end</h1>"]
    assert html.count("<details") == html.count("</details>")
    assert "@someone" not in re.sub(r"<(code|pre)\b.*?</\1>", "", html, flags=re.DOTALL)


def test_one_failure_among_many_comes_first_and_unfolded():
    text = text_of([checked("good")] * 900 + [checked("bad", errors=1)] + [checked("good")] * 99)
    assert "fails the check: 1,000 bundles, 1 inconsistent" in text.split("\n")[1]
    assert text.index("`bad`") < text.index("`good`")
    assert text.index("An effect precedes its cause.**") < text.index("<details")
    assert f"Not listed: {1000 - text.count('| `good`') - 1} bundles" in text


def test_comment_is_the_first_screen_and_says_why_a_strict_check_fails(cli):
    seen = DeclaredAssertion(says="The lamp is on", manual="Seen.")
    declared = Declarations(waivers=[Waiver(rule="test.empty", reason="Unused.")], assertions=[seen])
    api.save(sealed(declarations=declared), "a")
    lenient = cli("render", "a", "--format", "pr").out
    assert "`waiver.unused`" in lenient
    assert "| Assertions | 1 not machine-checked |" in lenient
    assert not re.search(r"<details|\]\(#|Fails the check", lenient)
    cli("check", "a", "--strict", "--comment", "comment.md")
    assert "**Fails the check**, which is strict about warnings." in Path("comment.md").read_text()


def test_findings_that_do_not_fit_are_counted():
    text = text_of([checked("a", errors=50)])
    assert "And 48 more like it." in text
    assert "Inconsistent · outcome unknown · 50 errors" in text[:1000]


@pytest.mark.parametrize("names", [["a"], ["a", "b"]])
def test_render_marks_its_comment(cli, tmp_path, names):
    for name in names:
        api.save(api.collect(Agent().runs("pytest", "4 passed in 0.10s").save(tmp_path / "raw")), name)
    done = cli("render", *names, "--format", "pr")
    assert (done.code, done.out.split("\n")[0]) == (0, "<!-- reporter: evidence -->")
    assert done.out.count("**4 tests passed.**") == len(names)
    assert cli("render", "a").out == (tmp_path / "a/report.md").read_text()
