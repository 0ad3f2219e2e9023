import hashlib
import json
import subprocess
import sys
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.model.bundle import Bundle
from reporter.model.redaction import RedactOptions
from reporter.redact.leaks import Leak, find_leaks
from reporter.redact.redactor import Redactor, redact_message
from tests.redact.fakes import github_token, key_block, random_text

REF = {"source": "s.jsonl", "line": 1}


def test_bundle_keeps_its_own_words():
    statement = {"ref": REF, "speaker": "agent", "at": "2026-07-05T10:00:00Z", "text": "an agent in 2026"}
    document = {
        "declarations": {"date": "2026-07-05"},
        "evidence": {"records": {"statements": [statement]}},
    }
    options = RedactOptions(replace={"agent": "a", "2026": "year", "text": "t", "records": "r"})
    (stored,) = Bundle.seal(**Redactor(options).redact(document)).evidence.records.statements
    assert (stored.speaker, stored.at.year, stored.text) == ("agent", 2026, "an <a> in <year>")


def test_our_field_names_are_not_secret_names():
    session = {"ref": REF, "key": "agent:smith-01:main", "usage": {"input_tokens": 123456}}
    assert Redactor().redact({"sessions": [dict(session)]}) == {"sessions": [session]}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"apiKey": "pear", "mode": "fast"}, {"apiKey": "<secret-1>", "mode": "fast"}),
        ({"db": {"password": 123456, "port": 5432}}, {"db": {"password": "<secret-1>", "port": 5432}}),
        ({"apiKeys": ["pear", "plum"]}, {"apiKeys": ["<secret-1>", "<secret-2>"]}),
        ({"name": "DB_PASSWORD", "value": "pear"}, {"name": "DB_PASSWORD", "value": "<secret-1>"}),
        ({"Authorization": "Bearer pear"}, {"Authorization": "Bearer <secret-1>"}),
        ({"apiKey": "${KEY}", "maxTokens": 4096}, {"apiKey": "${KEY}", "maxTokens": 4096}),
        ({"/home/wombat/a": 1, "/home/emu/a": 2}, {"~/a": 1, "~/a (2)": 2}),
    ],
)
def test_settings(before, after):
    assert Redactor().redact({"settings": before}) == {"settings": after}
    assert find_leaks({"settings": after}) == []


def test_recorded_variables_stay_unless_secret():
    document = {"env": {"MODE": "fast", "GH_TOKEN": "pear-tree"}, "output": "got pear-tree"}
    assert Redactor().redact(document) == {
        "env": {"MODE": "fast", "GH_TOKEN": "<secret-1>"},
        "output": "got <secret-1>",
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("--password pear --token plum", "--password <secret-1> --token <secret-2>"),
        ("-u bob@corp.example:pear", "-u <email-1>:<secret-1>"),
        ("-u run.py -u 1000:1000 --token --max-tokens 512", "-u run.py -u 1000:1000 --token --max-tokens 512"),
    ],
)
def test_argument_after_a_flag(before, after):
    assert Redactor().redact({"argv": before.split()}) == {"argv": after.split()}


def test_placeholders_follow_the_document_and_are_counted():
    redactor, (first, second, unused) = Redactor(), map(github_token, range(3))
    redactor.learn(f"{unused} {second}")
    masked = redactor.redact([f"{first} /home/wombat/a", f"{second} TOKEN={first} /home/wombat/b wombat"])
    assert masked == ["<secret-1> ~/a", "<secret-2> TOKEN=<secret-1> ~/b <user-1>"]
    assert redactor.masked == {"home path": 1, "secret": 2, "user name": 1}


def test_second_pass_takes_no_number_twice():
    stored = {"text": github_token(), "env": {"PASSWORD": "pear"}, "output": "<secret-1> <secret-3>"}
    again = Redactor(RedactOptions(replace={"secret": "word"})).redact(stored)
    assert again == {"text": "<secret-4>", "env": {"PASSWORD": "<secret-2>"}, "output": "<secret-1> <secret-3>"}


def test_listed_text(gate):
    text = "AcmeCorp bob@acme.example /home/acme-bob/a"
    assert gate(text, replace={"acme": "acme-client"}) == "<acme-client>Corp <email-1> ~/a"


def test_listed_path_below_a_home_folder(gate):
    assert gate("/home/wombat/merger/a", replace={"/home/wombat/merger": "project"}) == "<project>/a"


def test_lone_surrogate():
    assert Redactor().redact({"settings": {"a\ud83d": "b\udc00"}}) == {"settings": {"a\ufffd": "b\ufffd"}}


def test_leak_is_named_by_place_and_kind_alone():
    stored = {
        "commands": [{"text": "ls", "output": f"{github_token()} /home/wombat"}],
        "env": {"bob@corp.example": "1"},
    }
    copy = deepcopy(stored)
    assert find_leaks(stored) == [
        Leak("/commands/0/output", "secret"),
        Leak("/commands/0/output", "home path"),
        Leak("/env/<email-1>", "email address"),
    ]
    assert stored == copy


def test_message():
    token = "SG." + random_text(22) + "." + random_text(43)
    assert redact_message(f"/home/wombat/a.json: bad value {token}") == "~/a.json: bad value <secret-1>"
    digits = hashlib.sha256(b"any").hexdigest()
    assert redact_message(f"bad value {'dop' + '_v1_'}{digits}") == "bad value <secret-1>"
    assert redact_message(f"no object {digits}") == f"no object {digits}"


def test_ordinary_message_loads_nothing_heavy():
    code = "import sys; from reporter.redact.redactor import *; redact_message('/home/a/b: no'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"kingfisher_sdk", "pydantic"}.isdisjoint(loaded)


PATHS = ["/home/", "/Users/", "C:\\Users\\", "/root", "https://", "a.example", "10.0.0.1", "wombat", "Emu"]
SETTINGS = ["USER=", "HOME=/x", "PATH=/bin", "password=", "--token", "Bearer", "<secret-1>", "hunter22", github_token()]
BITS = st.sampled_from([*PATHS, *SETTINGS, *"@:/\\\"'=<>-.%… \né\ud83d\0", "\\n", "\x1b[1m"])
NOISE = st.lists(BITS | st.text(max_size=3), max_size=12).map("".join)
PLANTS = {
    github_token(1): github_token(1)[4:],
    "DB_PASSWORD=pear-tree-81": "pear-tree",
    "/home/numbat/a": "numbat",
    r"C:\Users\numbat\a": "numbat",
    "numbat@corp.example": "numbat",
    key_block(2): random_text(64, 1),
}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(NOISE, st.sampled_from(list(PLANTS)), NOISE, st.booleans())
def test_planted_value_never_survives(before, plant, after, quoted):
    text = f"{before}\n{plant} {after}"
    masked = Redactor().redact([json.dumps(text) if quoted else text])
    assert PLANTS[plant] not in masked[0]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(NOISE, max_size=4))
def test_redaction_is_idempotent(strings):
    masked = Redactor().redact(strings)
    assert Redactor().redact(list(masked)) == masked
