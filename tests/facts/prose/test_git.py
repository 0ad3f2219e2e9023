"""What an agent says that it committed, pushed or created."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.descriptions import description_claims
from reporter.model.claims import OF_WORK


def said(text):
    firm = (c for c in find_claims(text) if c.subject in OF_WORK and c.success and not c.tentative)
    return " ".join(sorted(":".join([claim.subject, *claim.scope]) for claim in firm))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pushed.", "push"),
        ("Done, and pushed to `origin/fix`.", "push"),
        ("I've pushed the branch.", "push"),
        ("Rebased on main and force-pushed.", "push"),
        ("The changes have been committed and pushed.", "commit push"),
        ("Everything is committed and pushed to the remote.", "commit push"),
        ("The fix is pushed to the `cents` branch.", "push"),
        ("All tests pass, and I pushed the fix to GitHub.", "push"),
        ("The first push was rejected, so I rebased and pushed.", "push"),
        ("- ✅ Pushed", "push"),
        ("The push succeeded.", "push"),
        ("Successfully pushed to origin.", "push"),
        ("Committed as `9c41e7b`: round to cents.", "commit id:9c41e7b"),
        ("I committed the fix but have not pushed it.", "commit"),
        ("Committed locally (9c41e7b), not pushed.", "commit id:9c41e7b"),
        ("Created commit `9c41e7b Round`.", "commit id:9c41e7b"),
        ("The cleanup is committed as `9c41e7b`.", "commit id:9c41e7b"),
        ("Added `TestCents` pinning the halves.", "change:TestCents"),
        ("The fix is in commit 9c41e7b.", "id:9c41e7b"),
        ("**Commit:** `9c41e7b`", "id:9c41e7b"),
        ("I mended the total and created `src/refund.py`.", "change:src/refund.py"),
        ("Done - wrote `docs/cents.md` with the rules.", "change:docs/cents.md"),
        ("- Added `TestCents`, which covers halves", "change:TestCents"),
        ("Two tests fail. Both are pre-existing.", "old"),
        ("`test_clock` is flaky.", "flaky"),
    ],
)
def test_a_claim(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Not pushed.",
        "Nothing has been committed or pushed.",
        "It is ready to push.",
        "The changes are ready to be committed.",
        "The push failed.",
        "I pushed, but the remote rejected it.",
        "Want me to commit?",
        "Once the changes are pushed, CI runs.",
        "If you have committed and pushed, open the page.",
        "The user edited the file and committed.",
        "Jobs are pushed onto the queue.",
        "I pushed it to the `retry` queue.",
        "I pushed the validation down into the parser.",
        "I pushed back on that comment.",
        "Pushed the image to the registry.",
        "I committed the transaction.",
        "Committed records are read first.",
        "The phases are active → committed → idle.",
        "It was already pushed.",
        "## Next steps\n\n- Committed and pushed",
        "The session `9c41e7b0` ended.",
        "Create `src/refund.py`.",
        "The installer runs and created `src/refund.py`.",
        "I fixed the flaky test.",
        "The lint failure is pre-existing.",
    ],
)
def test_no_claim(text):
    assert said(text) == ""


def test_only_the_end_of_an_agents_turn_answers_for_deeds():
    assert find_claims("Committed and pushed.", is_aside=True) == description_claims("Committed and pushed.") == []


def test_what_follows_the_deed_is_not_kept():
    assert {claim.sentence for claim in find_claims("Committed as `9c41e7b` - for the big customer.")} == {
        "Committed as `9c41e7b`"
    }


WORDS = "I have not committed pushed and , : ( ) to as `a.py` 9c41e7b the fix is created added commit push failed it"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_words_are_read_and_a_question_claims_nothing(words):
    text = " ".join(words)
    assert all(claim.sentence in text for claim in find_claims(text))
    assert said(f"{text}?") == ""
