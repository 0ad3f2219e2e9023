import html
import re

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reporter.render import escape
from reporter.render.quotes import plain_words
from reporter.render.terminal import inert
from tests.hostile import PIECES, hostile_text

EXTENSIONS = ["tables", "attr_list", "md_in_html", "admonition", "def_list", "footnotes", "abbr"]
EXTENSIONS += [
    f"pymdownx.{name}" for name in ("superfences", "caret", "tilde", "mark", "keys", "emoji", "inlinehilite")
]
RENDERERS = {
    "github": MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    "mkdocs": (lambda converter: lambda text: converter.reset().convert(text))(
        markdown.Markdown(extensions=EXTENSIONS)
    ),
}
PLACES = {
    "{}\n": {"p"},
    "- {}\n": {"ul", "li"},
    "## {}\n": {"h2"},
    '<details markdown="1">\n<summary>a</summary>\n\n- {}\n- `b`\n\n</details>\n': {"details", "summary", "ul", "li"},
    "| a | b |\n|---|---|\n| {} | end |\n": {"table", "thead", "tbody", "tr", "th", "td"},
}


def tags(page):
    return set(re.findall(r"<(\w+)", page))


def words(page):
    return "".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("form", [escape.text, escape.code])
@given(hostile_text)
def test_inline_text_stays_text(renderer, place, form, text):
    page = RENDERERS[renderer](place.format(form(text)))
    assert tags(page) <= PLACES[place] | {"code"}
    assert "".join(escape.one_line(text).split()) in words(page)


@pytest.mark.parametrize("renderer", RENDERERS)
@given(hostile_text)
def test_sentence_has_no_markup_but_code(renderer, text):
    assert tags(RENDERERS[renderer](escape.prose(text, in_cell=False))) <= {"p", "code"}


@pytest.mark.parametrize("renderer", RENDERERS)
@given(hostile_text)
def test_block_stays_one_block(renderer, text):
    page = RENDERERS[renderer](f"{escape.block(text)}\n\nend")
    assert (page.count("<pre"), page.rstrip().endswith("<p>end</p>")) == (1, True)
    assert "".join(escape.visible(text).split()) in words(page)


@pytest.mark.parametrize("form", [escape.text, escape.code, escape.prose, escape.block, escape.html])
@given(st.one_of(hostile_text, st.sampled_from(PIECES)))
def test_nothing_is_left_for_a_preprocessor_or_a_terminal(form, text):
    assert not re.search(r"-8<-|\{[{%#]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", form(text))


@pytest.mark.parametrize("word", ["@someone", "#12", "GH-12", "https://example.test", "www.example.test", ":tada:"])
def test_what_github_would_link_goes_into_code(word):
    assert escape.text(f"see {word} now") == f"see `{word}` now"


def test_ordinary_text_is_left_readable():
    line = "Task v0.4.0:T001 (test_round_half) passed at 17:10:23, 100% of 4."
    assert escape.text(line) == line


@given(hostile_text)
def test_inert_text_holds_no_runner_command(text):
    assert not re.search(r"^\s*::|##(vso)?\[|\x1b|\r", inert(text), re.MULTILINE)


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("place", PLACES)
@given(hostile_text)
def test_quoted_words_have_no_markup_but_code(renderer, place, text):
    quoted = escape.quotation(plain_words(text, 200))
    assert tags(RENDERERS[renderer](place.format(quoted))) <= PLACES[place] | {"code"}
    assert not re.search(r"-8<-|\{[{%#]", quoted)


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("## Done\n\n- **All** of *it*\n- See [the docs](https://example.test)", "Done: All of it · See the docs"),
        ("Keep `a ** b`, items[0] & x>1", "Keep `a ** b`, `items[0]` & `x>1`"),
        ("| Tests | 4 |\n|---|---|", "Tests: 4"),
        ("Run:\n```sh\nmake all\n```", "Run: `make all`"),
    ],
)
def test_quotes_lose_their_markdown_and_need_no_entity(written, quoted):
    assert escape.quotation(plain_words(written, 200)) == quoted


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    "text", ["</details><script>x</script>", "<div>", "a <b", "<!-- a", "<?a", "a&b c", "<user-1>"]
)
def test_code_cannot_end_the_fold_around_it(renderer, text):
    line = f"- {escape.code(text)}\n"
    page = RENDERERS[renderer](f'<details markdown="1">\n<summary>s</summary>\n\n{line}{line}\n</details>\n')
    assert tags(page) == {"details", "summary", "ul", "li", "code"}
    assert words(page) == "s" + 2 * text.replace(" ", "")
