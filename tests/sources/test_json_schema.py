import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from reporter.sources._json_schema import check_against

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
BACKTRACKS, BAIT = "^(a+)+$", "a" * 5000 + "!"


@pytest.mark.parametrize(
    ("schema", "good", "bad", "problem"),
    [
        ({"required": ["a"]}, {"a": 1}, {}, "`/a` is missing"),
        ({"type": "object"}, {}, [], "the whole breaks `type`"),
        ({"properties": {"a": {}}, "additionalProperties": False}, {"a": 1}, {"b": 1}, "`/b` is not allowed"),
        ({"items": [{"type": "string"}]}, ["a", 1], [1], "`/0` breaks `type`"),
        ({"pattern": r"\p{Lu}"}, "aÉ", "ae", "the whole breaks `pattern`"),
        ({"$defs": {"n": {"minimum": 1}}, "items": {"$ref": "#/$defs/n"}}, [1], [1, 0], "`/1` breaks `minimum`"),
    ],
)
def test_says_where_a_result_breaks(schema, good, bad, problem):
    assert check_against(schema, good).valid is True
    assert check_against(schema, bad).model_dump() == {"valid": False, "problem": problem}


@pytest.mark.parametrize(
    ("schema", "result"),
    [
        ({"pattern": BACKTRACKS}, BAIT),
        ({"patternProperties": {BACKTRACKS: {}}, "additionalProperties": False}, {BAIT: 1}),
        ({"$schema": DRAFT_7, "pattern": BACKTRACKS, "items": {"$ref": "#"}}, [BAIT]),
    ],
    ids=["pattern", "property names", "behind a dialect"],
)
def test_pattern_that_would_backtrack_for_ever_is_answered(schema, result):
    assert check_against(schema, result).valid is False


def doubling(levels):
    steps = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(levels)}
    return {"$defs": steps | {str(levels): {}}, "$ref": "#/$defs/0"}


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"$ref": "http://127.0.0.1:9/schema.json"}, "not sent with it"),
        ({"$ref": "#"}, "without end"),
        ({"type": "text"}, "not a valid"),
        ({"$schema": 7}, "not a valid"),
        ({"pattern": "(?=a)"}, "linear time"),
        ({"unevaluatedProperties": False}, "does not evaluate"),
        ({"description": "a" * 300_000}, "characters"),
        (doubling(40), "steps"),
    ],
)
def test_schema_that_cannot_be_applied(monkeypatch, schema, cause):
    monkeypatch.setattr("reporter.sources._json_schema.MAX_STEPS", 2000)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It tried to fetch a schema."))
    checked = check_against(schema, "a")
    assert checked.valid is None
    assert cause in checked.problem


NAMES = st.sampled_from(["a", "ab", "b"])
LEAF = st.sampled_from([True, False, {"type": "integer"}, {"pattern": "^a"}])


@given(
    st.fixed_dictionaries(
        {},
        optional={
            "properties": st.dictionaries(NAMES, LEAF),
            "patternProperties": st.dictionaries(st.sampled_from(["^a", "b$"]), LEAF),
            "additionalProperties": LEAF,
        },
    ),
    st.dictionaries(NAMES, st.integers() | NAMES),
)
def test_our_keywords_agree_with_the_librarys(schema, result):
    assert check_against(schema, result).valid == Draft202012Validator(schema).is_valid(result)
