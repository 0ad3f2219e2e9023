import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.descriptions import description_claims


def firm(text):
    return [claim for claim in description_claims(text) if claim.success and not claim.tentative]


def changes(text):
    return [(claim.change, *claim.scope) for claim in firm(text) if claim.subject == "change"]


@pytest.mark.parametrize(
    ("claim", "near_miss"),
    [
        ("## Test plan\r\n\r\n- [x] All tests pass\r\n", "## Test plan\r\n\r\n- [ ] All tests pass\r\n"),
        ("- [X] New and existing unit tests pass locally", "- [x] The tests pass, or this needs none"),
        ("- [ ] Docs\n- [x] The tests pass", "- [x] The tests pass (if applicable)"),
        ("- [✔️] The tests pass", "- [✔️] I've added tests"),
        ("- [x] `pytest -k 'a or b'`", "## Type of change\n\n- [x] Tests\n- [x] Build"),
        ("- [x] Ran the tests without errors", "- [x] Added tests for replies without errors"),
        ("- [ ] Docs\n\nAll tests pass.", "- [ ] Release\n  - All tests pass"),
        ("- [x] On Windows,\n`pytest` passes", "- [ ] On Windows,\n`pytest` passes"),
        ("Rounds amounts. `pytest -q`: 1 passed.", "Run `pytest` and check that all tests pass."),
        ("**Testing**\n* ✅ `pytest`", "**Testing**\n* ⚠️ `pytest` (no network)"),
        ("## Testing\n- ✅ `pytest` (offline)", "## Testing\n- `pytest` *(fails: no network)*"),
        ("- [x] `pytest` (12 passed)", "- [x] `pytest` (fails: no network)"),
        ("- [x] `pytest`", "- [x] `pytest` (not run)"),
        ("<!-- Say how. -->\nAll tests pass.", "Intro <!-- Say so:\n\nAll tests pass.\n-->"),
        ("Escapes `<!--` now. All tests pass.", "<!-- never closed\n\nAll tests pass."),
        ("```\n<details>\n```\nAll tests pass.", "```\nAll tests pass.\n```"),
        ("> Is it green?\n\nAll tests pass.", "> All tests pass\n\nThat was wrong, sorry."),
        (
            "<details>\n\nNotes\n\n</details>\n\nAll tests pass.",
            "<details><details>\n\nNotes\n\n</details>\n\nAll tests pass.\n\n</details>",
        ),
        ("## Summary\n\nAll tests pass.", "## Summary by SomeBot\n\n* **Tests**\n  * All tests pass."),
        ("## Release notes\n\nNone\n\n## Testing\n\nAll tests pass.", "## Release notes\n\n### Fixed\n\n- Tests pass"),
        ("## Python 3.13\n\n- The tests now pass", "## [2.1.0](https://x.test)\n\n### Fixes\n\n- The tests now pass"),
        ("## How it was tested\n\nAll tests pass.", "## How to test\n\nCheck out.\n\nAll tests pass."),
        ("## How to test\n\n- [x] All tests pass", "**Steps to verify**\n\n1. Start it\n\n✅ All tests pass"),
        ("## Problem\n\nSlow.\n\n## Fix\n\nAll tests pass.", "## Problem\n\nIt is wrong.\n\nAll tests pass."),
        ("After: 3 passed, and all tests pass.", "Before: 3 failed, 4 passed. The tests fail on main."),
        ("Fix it\n\nThe existing tests passed.", "Fix it\n\nThe mock was wrong and the existing tests passed."),
        ("Fix it\n\nThe cart test passes.", "Fix it\n\nThe panic is unreachable, so the test always passes."),
        ("Fix it\n\nI ran it twice.\n`pytest` passes.", "Fix it\n\nPlease make sure that\n`pytest` passes."),
        ("`pytest` on `tests/`: 3 passed", "Ran the formatter on `src/` and `tests/`: clean"),
        ("Fix (#1)\n\n* Try\n\n* Mend\n\nAll tests pass.", "Fix (#1)\n\n* Try\n\nAll tests pass.\n\n* Mend\n"),
        ("Both tests pass.", "Currently the tests pass, which hides it."),
        ("All tests pass <img src=x> here.", "- **[ ]** Tests pass\n- [-] Tests pass\n- ⏳ Tests pass"),
        ("- [x] Tests pass\n  (on Linux)", "- [x] Tests pass\n  (if applicable)"),
        ("## Testing\n1. Ran it\n2. All tests pass", "## Testing\n1. Run it\n2. All tests pass"),
        ("Fix the template\n\nAll tests pass.", "Future work\n\nAll tests pass."),
        ("## Summary\n\n* All tests pass\n\n* Faster\n", "Fix\n\nReviewed-by: All tests pass"),
    ],
)
def test_a_claim_about_tests_and_its_near_miss(claim, near_miss):
    assert {found.subject for found in firm(claim)} == {"test"}
    assert not firm(near_miss)


def test_a_count_before_an_arrow_is_of_the_old_code():
    assert 83 not in [claim.passed for claim in firm("Results: 83 pass → 95 pass")]
    assert [claim.passed for claim in firm("Results: 83 pass — 2 skipped")] == [83]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I added `src/refund.py` with the refund logic.", [("added", "src/refund.py")]),
        ("feat(cart): add src/refund.py", [("added", "src/refund.py")]),
        ("This PR also removes the old `a.py`, `b.py` and c.py.", [("removed", f"{name}.py") for name in "abc"]),
        ("Removed `old.py` and updated the docs.", [("removed", "old.py")]),
        ("Added `src/a.js`, which calls `src/b.js`.", [("added", "src/a.js")]),
        ("Deleted: a.go", [("removed", "a.go")]),
        ("Updated [`a.py`](https://x.test/a.py) to be faster.", [("changed", "a.py")]),
        ("Added `src/refund.py` to handle refunds.", [("added", "src/refund.py")]),
        ("Added a retry to `src/cart.py`.", [("changed", "src/cart.py")]),
        ("Added `build.json` to web/.gitignore", [("changed", "web/.gitignore")]),
        ("Mend the cart\n\n- Add `test_a` to cover it", [("added", "test_a")]),
        ("Renamed `a.py` to `b.py`.", [("removed", "a.py"), ("changed", "b.py")]),
        ("## Changes\n\n- **`src/cart.py`**: added a retry", [("changed", "src/cart.py")]),
        ("## Changes\n\n- New file: `src/a.py`", [("added", "src/a.py")]),
        ("- [x] Added `src/a.py`", [("added", "src/a.py")]),
        ("Added test `test_rounds`.", [("added", "test_rounds")]),
        ("Added tests `tests/test_a.py::TestA::test_b[1]` and TestC.", [("added", "test_b"), ("added", "TestC")]),
        ("Added test `test_b` to `test_a.py`.", [("added", "test_b"), ("changed", "test_a.py")]),
        ('Removed the test "rounds up".', [("removed", "rounds up")]),
    ],
)
def test_a_claim_about_the_change(text, expected):
    assert changes(text) == expected
    assert {claim.subject for claim in find_claims(text)} <= {"added", "change"}


@pytest.mark.parametrize(
    "text",
    [
        "A later pull request will add `src/refund.py`. See `README.md`.",
        "I have not changed `src/a.py`. Should I remove `src/b.py`?",
        "Added support for `pyproject.toml`. Removed `setup.py` usage.",
        "Updated Node.js. Removed `np.array` and `os.path`. Added `*.py`. Removed `src/old/`.",
        "Added https://x.test/a.py. Added `.py` files. Added `src/<user-1>/a.py`.",
        "Added `src/a.py` to the ignored files.",
        "Updated `pdf.js`. Updated `response.json`. Added `dist/index.js`.",
        "Added a hint to `llms.txt`.",
        "Added `a.lock` and cache detection.",
        "Added a link to `docs/a.md`. Removed an import from `src/a.py`.",
        "Renamed `a.py` to `b.py` in the docs.",
        "I removed `src/a.py` in #12. I added `src/b.py` temporarily.",
        "Scaffold\n\nUpdate `src/app.py` with your key.",
        "## Summary\n\n- Creates `src/main.py` for a new project",
        "Scaffold\n\nThe command now:\n- Removes `src/main.py`",
        "## Follow-ups\n\n- Removed `src/a.py`",
        "- [x] I updated CHANGELOG.md",
        "Added `test_mode`. Added a `test_client` fixture.",
        "Fix (#1)\n\n* Try\n\n* Tidy\n\nRemoved `src/debug.py`.",
        f"Fix\n\n{'a' * 40} by A:\n\nUpdate a.py\n\n{'b' * 40} by A:\n\nUndo it",
        'Revert "Add src/a.py"',
    ],
)
def test_no_firm_claim_about_the_change(text):
    assert not changes(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Tested by hand in Safari.", 1),
        ("Tested locally and manually.", 1),
        ("- No public API changes", 1),
        ("No changes are needed. It is tested in production by users. This is faster.", 0),
    ],
)
def test_what_nothing_can_check_is_listed_once(text, count):
    assert [claim.subject for claim in description_claims(text)] == ["other"] * count


def test_a_claim_has_its_sentence_and_line():
    text = "Round\n\n<!--\n\n-->\nIt is exact now. I added the\n`src/a.py`.\n"
    text += "All tests\npass.\n\nSigned-off-by: Someone <a@x.test>\n"
    said = [(claim.line, claim.sentence) for claim in description_claims(text)]
    assert said == [(6, "I added the `src/a.py`."), (8, "All tests pass.")]


BLOCKS = [
    *("All 3 tests pass.", "I added `src/a.py`.", "- [x] `pytest`", "- [ ] Lint is clean", "No API changes."),
    *("## Testing", "## Problem", "**Notes**", "Before:", "```\n3 passed\n```", "Removed test `test_a`\nfor good."),
]
documents = st.lists(st.sampled_from(BLOCKS), max_size=6)
quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(documents)
def test_line_ends_a_mark_and_blank_lines_change_nothing(blocks):
    text = "\n\n".join(blocks)
    claims = description_claims(text)
    assert description_claims("\ufeff" + text.replace("\n", "\r\n")) == claims
    spaced = description_claims("\n" + "\n\n\n".join(blocks) + "\n\n")
    assert [claim.model_dump(exclude={"line"}) for claim in spaced] == [
        claim.model_dump(exclude={"line"}) for claim in claims
    ]


@quick
@given(documents)
def test_what_is_hidden_or_quoted_claims_nothing(blocks):
    text = "\n\n".join(blocks)
    quoted = "> " + text.replace("\n", "\n> ")
    for wrapped in (f"<!--\n{text}\n-->", f"<details>\n\n{text}\n\n</details>", f"~~~\n{text}\n~~~", quoted):
        assert not description_claims(wrapped)


@quick
@given(st.lists(st.sampled_from([*'`"\n :(),.-*#[]|', "Added", "to", "test", "a.py", "and", "[x]", "<!--", "I"])))
def test_any_text_can_be_read(parts):
    for text in ("".join(parts), " ".join(parts)):
        assert all(1 <= claim.line <= text.count("\n") + 1 for claim in description_claims(text))
