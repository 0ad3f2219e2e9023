from datetime import date
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import JsonValue

from reporter.model.base import Model
from reporter.model.errors import ReporterError
from reporter.model.redaction import RedactOptions
from reporter.storage.dates import parse_date
from reporter.storage.yaml_models import YamlFile


class Part(Model):
    name: str
    size: int = 0


class Order(Model):
    title: str | None = None
    day: date | None = None
    result: Literal["pass", "fail"] | None = None
    tags: list[str] = []
    parts: list[Part] = []
    labels: dict[str, str] = {}
    extra: JsonValue = "unset"


def read(text):
    return YamlFile.parse(text.encode(), "order.yaml").read_as(Order)


@pytest.mark.parametrize(
    "spelling", ["1.10", "2026", "0x1F", "010", "1e3", "true", "2026-07-05", "1_000", "2026-13-45"]
)
def test_text_keeps_its_spelling(spelling):
    order = read(f"title: {spelling}\ntags: [{spelling}]\nlabels: {{{spelling}: {spelling}}}")
    assert (order.title, order.tags, order.labels) == (spelling, [spelling], {spelling: spelling})


def test_one_item_will_do_for_a_list():
    order = read("tags: red\nparts: {name: bolt}")
    assert (order.tags, order.parts) == (["red"], [Part(name="bolt")])


def test_choice_may_be_in_any_case():
    assert read("result: PASS").result == "pass"


def test_key_without_a_value_is_absent_unless_null_is_a_value():
    order = read("tags:\nextra:\n")
    assert (order.tags, order.extra) == ([], None)


def test_free_form_values_keep_their_json_types():
    assert (
        repr(read("extra: [&yes true, 1, 1.5, '1', 2026-07-05, null]").extra)
        == "[True, 1, 1.5, '1', '2026-07-05', None]"
    )


def test_anchors_and_merges_are_followed():
    assert read("parts:\n- &a {name: 1.10, size: 2}\n- {<<: *a, size: 3}").parts[1] == Part(name="1.10", size=3)


def test_bom_crlf_and_an_empty_file():
    assert read("\ufefftitle: A\r\n\r\ntags: b\r\n") == Order(title="A", tags=["b"])
    assert read("# nothing\n") == Order()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: A\ntitel: B", "line 2: `titel` is not a known key. Did you mean `title`?"),
        ("parts:\n- name: a\n  sise: 1", "line 3: `sise` is not a known key in `parts`. Did you mean `size`?"),
        ("parts:\n- {zzz: 1}", "line 2: `zzz` is not a known key in `parts`. The keys here are `name`, `size`."),
        ("parts:\n- name: a\n- size: 1", "line 3: `parts` needs `name`. Add it there."),
        ("parts:\n- name: a\n  size: true", "line 3: `parts.size` must be a whole number. Mend it there."),
        ("\nresult: passed", "line 2: `passed` is not one of `pass`, `fail` in `result`. Did you mean `pass`?"),
        ("title: [a]", "line 1: `title` must be text. Put it in quotes."),
        ("\nday: 2026-02-30", "line 2: `2026-02-30` is not a date. Write it as YYYY-MM-DD."),
        ("day: 05/07/2026", "line 1: `05/07/2026` could be 2026-05-07 or 2026-07-05. Write the one that you mean."),
        ("- a", "line 1: the file must be a mapping of `key: value` pairs. Mend it there."),
    ],
)
def test_error_gives_the_line_and_the_cause(text, message):
    with pytest.raises(ReporterError) as caught:
        read(text)
    assert str(caught.value) == f"order.yaml, {message}"


@pytest.mark.parametrize(
    "text",
    [
        "2026-7-25",
        "2026/07/25",
        "20260725",
        "25.07.2026",
        "7/25/2026",
        "25th July 2026",
        "Jul 25, 2026",
        "2026-07-25T23:00Z",
    ],
)
def test_unambiguous_dates(text):
    assert parse_date(text) == read(f"day: {text}").day == date(2026, 7, 25)


_WORDS = [*Order.model_fields, "name", "1", "1.10", "true", "~", "[]", "{}", "&a", "*a", "<<", "!!str", "!x", "?", "-"]


@given(st.lists(st.sampled_from([*_WORDS, ": ", ": ", "\n", "\n  ", " ", "{", "}", "[", "]", ", "]), max_size=12))
def test_any_text_is_read_or_refused_with_its_file(words):
    try:
        result = read("".join(words))
    except ReporterError as error:
        result = error.problem
    assert isinstance(result, Order) or result.startswith("order.yaml")


def test_key_that_differs_only_by_its_quotes_is_refused():
    with pytest.raises(ReporterError, match=r"line 1: .* duplicate key"):
        read("labels: {1: a, '1': b}")


@pytest.mark.parametrize("value", ["!!int", "!!set", "!!bool x", "!!omap [a]", "!!timestamp x", "!!float", "!!pairs a"])
def test_a_value_that_does_not_fit_its_tag_is_refused(value):
    with pytest.raises(ReporterError, match=r"a\.yaml"):
        YamlFile.parse(f"replace: {value}\n".encode(), "a.yaml").read_as(RedactOptions)
