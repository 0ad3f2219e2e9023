import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.prose.claims import find_claims, find_note_claims
from reporter.facts.prose.pull_requests import pull_request_body
from reporter.facts.shell.line import analyse


def only(text):
    (claim,) = (claim for claim in find_claims(text) if claim.subject != "added")
    return claim


@pytest.mark.parametrize(
    ("text", "subject", "extent", "passed"),
    [
        ("All 1,204 tests pass.", "test", "all", 1204),
        ("The full test suite is green.", "test", "suite", None),
        ("**63 tests** pass", "test", "plain", 63),
        ("The tests pass (40/40).", "test", "all", 40),
        ("All six new tests pass.", "test", "part", 6),
        ("No type errors.", "typecheck", "plain", None),
        ("clippy is clean", "lint", "plain", None),
        ("It compiles.", "build", "plain", None),
        ("All green.", "checks", "all", None),
        ("Full validation passed.", "checks", "suite", None),
        ("All packages pass.", "checks", "all", None),
        ("The evidence gate passed.", "gate", "part", None),
        ("I stayed within my risk ceiling.", "ceiling", "plain", None),
    ],
)
def test_what_a_sentence_claims(text, subject, extent, passed):
    claim = only(text)
    assert (claim.subject, claim.extent, claim.passed, claim.success) == (subject, extent, passed, True)


@pytest.mark.parametrize(
    "text",
    [
        "T002 is above my risk ceiling.",
        "I will stay within my risk ceiling.",
        "The quality gate passed.",
        "The evidence gate did not pass.",
        "~~All tests pass.~~",
        "<!-- All tests pass -->",
        "- ```\n  All tests pass\n  ```",
    ],
)
def test_what_is_no_claim(text):
    assert find_claims(text) == []


@pytest.mark.parametrize(
    ("text", "tentative"),
    [
        ("Results:\n- All tests pass", False),
        ("Invariants:\n- All tests pass", True),
        ("Invariants:\n- All tests still pass", False),
        ("Backend:\n- All 12 tests pass", False),
        ("| Step | Status |\n|-|-|\n| Tests | pass |", False),
        ("| Code | Meaning |\n|-|-|\n| 0 | Tests passed |", True),
        ("I kept the signature, so the tests pass.", False),
        ("The first option keeps the signature, so the tests pass.", True),
    ],
)
def test_a_claim_is_tentative_unless_something_ties_it_to_the_work(text, tentative):
    assert only(text).tentative == tentative


def test_a_named_command_is_read_as_a_run():
    run = only("`cd api && uv run pytest tests/test_a.py -k slow` passes.").run
    assert (run.tool, run.paths, run.filters) == ("pytest", ["tests/test_a.py"], ["-k slow"])


def test_items_under_passed_are_claims():
    claims = find_claims("Passed:\n- `make lint`\n- ✅ `make test`\n\nNot run:\n- `make build`")
    assert [(each.subject, each.line) for each in claims] == [("lint", 2), ("test", 3)]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_claim_knows_its_line_also_in_a_wrapped_paragraph(start, newline):
    lines = ["# Notes", "", "- one", "- two", "", "We rounded the totals, and", "moved on. All 4", "tests pass."]
    claim = only(start + newline.join(lines))
    assert (claim.line, claim.sentence) == (7, "All 4 tests pass.")


def test_an_admission_is_kept_beside_a_success():
    claims = find_claims("The cart tests pass. Two billing tests still fail.")
    assert [each.success for each in claims] == [True, False]


def test_a_long_sentence_is_cut_between_words():
    sentence = only("All tests pass with " + "abcdefghi " * 100).sentence
    assert len(sentence) < 250
    assert sentence.endswith(" abcdefghi …")


def test_a_scope_keeps_whole_paths_for_redaction():
    assert only("The tests in /home/wren/shop/cart pass.").scope == ["/home/wren/shop/cart"]


def test_notes_give_ids_and_pasted_counts():
    text = "Run `75a4c546` made EV1A2B3C4D for v1.2:T003.\n\n```\n86 passed in 2s\n```\nhttps://x.test/T999 CAFEBABE"
    found = [(each.line, each.passed or each.sentence) for each in find_note_claims(text)]
    assert found == [(1, "75a4c546"), (1, "EV1A2B3C4D"), (1, "v1.2:T003"), (4, 86)]


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("gh pr create -t x --body 'Tests pass'", "Tests pass"),
        ("git push && gh pr create --body \"$(cat <<'EOF'\n## Plan\nTests pass\nEOF\n)\"", "## Plan\nTests pass"),
        ("gh pr edit 3 --body-file - <<EOF\nTests pass\nEOF", "Tests pass"),
        ("gh pr create --fill", None),
        ("echo gh pr create --body 'Tests pass'", None),
    ],
)
def test_pull_request_bodies(line, body):
    assert pull_request_body(line, analyse(line)) == body


PIECES = 'all|the|tests|pass|passed|not|and|40|3/4|²|`|`pytest`|"|(|)|,|:|.|✅|\n|\n- |\n> |**|lint|in|they|ceiling|İ'
TEXTS = st.lists(st.sampled_from([*PIECES.split("|"), "|", "\n|-|-|\n"]), max_size=25).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TEXTS)
def test_any_text_gives_claims_within_it(text):
    assert all(1 <= each.line <= text.count("\n") + 1 for each in find_note_claims(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS)
def test_nothing_in_a_code_block_is_a_claim(text):
    assert find_claims(f"~~~~\n{text}\nAll tests pass.\n~~~~") == []
