import json
import re
from html.parser import HTMLParser

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reporter import api
from reporter.model.bundle import Bundle
from reporter.render.notes_markdown import Placement, References, note_parts
from tests.manifests import collected
from tests.world import Agent

ALLOWED = re.compile("p|h[3-6]|em|strong|del|code|pre|a|ul|ol|li|blockquote|hr|br|table|thead|tbody|tr|th|td")
RENDERERS = (
    MarkdownIt("commonmark").enable("table").render,
    markdown.Markdown(
        extensions=["attr_list", "tables", "fenced_code", "md_in_html", "admonition", "footnotes"]
    ).convert,
)


class OnlyA(References):
    placeable = ("a",)


def written(notes):
    return "\n\n".join(note_parts(notes, References()))


def tags_of(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("# One\n\n## Two\n\n###### Six", "### One\n\n#### Two\n\n###### Six"),
        ("#### Deep\n\nA *b* **c** `d`\ne", "### Deep\n\nA *b* **c** `d` e"),
        ("a <b onclick=x>b</b><script>alert(1)</script> c\n\n<div>\nhidden\n</div>\n\n<!-- aside -->", "a b c"),
        ("![a chart](https://example.com/a.png)", "a chart"),
        ("[docs](https://example.com/a_(b))", "[docs](https://example.com/a_%28b%29)"),
        ("[plan](../plan.md) and [up](#top)", "plan (`../plan.md`) and up"),
        ("Wow\\![x](https://example.com)", "Wow&#33;[x](https://example.com)"),
        ("<host-1>\nanswered <secret-2>", "&#60;host-1&#62; answered &#60;secret-2&#62;"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("- a\n  - b\n- c", "-   a\n\n    - b\n\n-   c"),
        ("> a\n>\n> b", "> a\n>\n> b"),
        ("a|b\n-|-:\n1|2", "| a | b |\n| --- | --: |\n| 1 | 2 |"),
        ("```sh\nls\n```", "```text\nls\n```"),
    ],
)
def test_structure_is_kept_and_the_rest_is_text(notes, expected):
    assert written(notes) == expected


@pytest.mark.parametrize(
    "notes", ["{{ a }}", "Text\n{{a}}\nmore", "- item\n{{ a }}", "> quote\n{{ a }}", "|x|\n|-|\n{{ a }}"]
)
def test_line_of_its_own_places_an_assertion(notes):
    assert Placement("a") in note_parts(notes, OnlyA())


@pytest.mark.parametrize(
    "notes", ["See {{ a }}", "```\n{{ a }}\n```", "    {{ a }}", "- {{ a }}", "> {{ a }}", "{{ b }}"]
)
def test_braces_elsewhere_are_inert_text(notes):
    (part,) = note_parts(notes, OnlyA())
    assert "{{" not in part


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "    ",
        "- ",
        "1. ",
        "> ",
        "# ",
        "```",
        "~~~",
        "`",
        "``",
        "*",
        "**",
        "_",
        "~~",
        "|",
        "|-|",
    ),
    *(
        "[",
        "]",
        "(",
        ")",
        "!",
        "\\",
        "<",
        ">",
        "&lt;",
        "&#123;",
        "{",
        "}",
        "{: onclick=x }",
        "{{ x }}",
        "{%",
        "--8<-- 'f'",
    ),
    *(
        "<script>",
        "</script>",
        "<img src=x>",
        "<b>",
        "<!--",
        "-->",
        "<x-1>",
        "[a](javascript:x)",
        "[a](b.md)",
        "![a](b)",
    ),
    *(
        "[a](https://e.com)",
        "<https://e.com>",
        "[a]: b",
        "[^1]",
        "!!! note",
        "===",
        "---",
        "word",
        "@wren",
        "\x00",
        "\x1b",
    ),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_notes_are_harmless_in_both_renderers(pieces):
    page = written("".join(pieces))
    assert not re.search(r"\{[{%#]|-8<-|[\x00\x1b]", page)
    for render in RENDERERS:
        html = render(f"{page}\n\n### End\n")
        assert html.rstrip().endswith("<h3>End</h3>")
        for tag, attributes in tags_of(html):
            assert ALLOWED.fullmatch(tag)
            assert attributes.keys() <= {"href", "class", "style", "start"}
            assert attributes.get("href", "https://").startswith(("https://", "mailto:"))


@pytest.fixture
def bundle(tmp_path):
    Agent().runs("pytest -q", "4 passed in 0.10s").runs("make", "one\ntwo", 2).save(tmp_path)
    (tmp_path / "notes.md").write_text("# Notes\n\n## Tests\n\n{{ tests }}\n")
    assertions = [
        {"id": "tests", "says": "The tests pass", "tests": {"passed": 4}},
        {"says": "It builds", "found": {"command": "make", "exit": 0}},
        {"says": "The light is green", "manual": "Seen on the rack"},
    ]
    return collected(tmp_path, notes="notes.md", assertions=assertions)


def section(report, heading):
    return report.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_placed_assertion_stands_in_the_notes_and_the_others_after_them(bundle):
    report = api.render(bundle)
    notes, rest = section(report, "Notes"), report.partition("<b>Assertions</b>")[2].partition("</details>")[0]
    assert "</a>**✅ Holds:** The tests pass<br>\n↳ `pytest -q` (exit 0) → `4 passed in 0.10s`" in notes
    assert ": 1 is false, 1 holds, 1 is not machine-checked" in rest
    assert "**❌ False:** It builds" in rest
    assert "\n\n```text\none\ntwo\n```\n\n<a" in rest
    assert "Not machine-checked:** The light is green<br>\n↳ Seen on the rack" in rest
    assert "**✅ Holds:**" not in rest


def test_bundle_written_by_hand_is_escaped_too(bundle):
    stored = json.loads(bundle.data)
    stored["declarations"]["notes"]["text"] = "{{ config }}\n\n<script>x</script>\n\n--8<-- 'secrets'"
    stored["declarations"]["assertions"][1]["says"] = "<script>x</script>\n# Forged"
    report = api.render(Bundle.seal(stored["declarations"], stored["evidence"]))
    assert not re.search(r"<script|\{\{|-8<-|^# Forged", report, re.MULTILINE)


def test_endless_emphasis_keeps_its_words():
    assert written("*" * 4000 + "deep" + "*" * 4000) == "deep"
