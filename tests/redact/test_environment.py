import json

import pytest

from reporter.model.redaction import RedactOptions
from reporter.redact.redactor import Redactor
from tests.redact.fakes import random_text

VARIABLES = {
    "CUSTOMER": "big bank",
    "HOME": "/home/wombat",
    "LANG": "C.UTF-8",
    "PATH": "/opt/acme/bin",
    "ZONE": "vault 9",
}
DUMP = "\n".join(f"{name}={value}" for name, value in VARIABLES.items())
SHAPES = {
    "env": DUMP,
    "crlf": DUMP.replace("\n", "\r\n"),
    "nul": DUMP.replace("\n", "\0"),
    "export": "\n".join(f'declare -x {name}="{value}"' for name, value in VARIABLES.items()),
    "numbered": "\n".join(f"{number:6}\t{line}" for number, line in enumerate(DUMP.split("\n"))),
    "grep": "\n".join(f"conf/.env:7:{line}" for line in DUMP.split("\n")),
    "in-json": json.dumps({"stdout": DUMP, "after": "kept"}),
    "python": f"environ({VARIABLES})",
    "json": json.dumps(VARIABLES, indent=2),
    "json-in-json": json.dumps(json.dumps(VARIABLES)),
    "node": "{\n" + ",\n".join(f"  {name}: '{value}'" for name, value in VARIABLES.items()) + "\n}",
    "docker": json.dumps({"Env": DUMP.split("\n")}, indent=2),
    "two-lines": DUMP.replace("big bank", "big\nbank"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_dump_is_recognised_without_its_command(gate, shape):
    masked = gate(f"before\n{SHAPES[shape]}\n1 failed")
    assert not any(private in masked for private in ("big", "bank", "acme", "vault", "wombat"))
    assert all(kept in masked for kept in ("before", "CUSTOMER", "C.UTF-8", "1 failed"))
    assert ("kept" in masked) == ("kept" in SHAPES[shape])


@pytest.mark.parametrize("shape", SHAPES)
def test_known_dump_keeps_only_harmless_values(shape):
    text, kept = Redactor().deny_environment(SHAPES[shape])
    assert not any(private in text for private in ("big", "bank", "acme", "vault"))
    assert kept == {"HOME": "/home/wombat", "LANG": "C.UTF-8"}


def test_author_keeps_a_variable(gate):
    assert "ZONE=vault 9" in gate(DUMP, keep_env=["ZONE"])
    assert Redactor(RedactOptions(keep_env=["Z*"])).deny_environment("A=1\nZONE=2") == (
        "A=<hidden>\nZONE=2",
        {"ZONE": "2"},
    )


def test_bare_value_from_printenv():
    assert Redactor().deny_environment("big bank\n") == ("<hidden>\n", {})


def test_output_after_a_dump_stays():
    assert Redactor().deny_environment("A=1\n3 passed in 0.1s")[0] == "A=<hidden>\n3 passed in 0.1s"


def test_output_between_a_dump_and_a_later_setting_stays(gate):
    rest = "\n== test session starts ==\n\nFAILED a.py::test_a\n1 failed in 0.1s\nexit=1"
    assert rest in gate(DUMP + rest)


def test_opaque_value_is_masked_where_it_is_echoed_and_an_id_is_not():
    redactor, value, run = Redactor(), random_text(20), random_text(21)
    redactor.deny_environment(f"SEED={value}\nRUN_ID={run}")
    assert redactor.redact([f"{value} {run}"]) == [f"<secret-1> {run}"]


@pytest.mark.parametrize(
    "text",
    [
        "export PATH=$HOME/bin:$PATH\nexport LANG=C\nMODE=fast pytest",
        "MODE=fast\nLEVEL=3\nPATH=/opt/bin",
        "HOME=/tmp/x PATH=/bin MODE=fast pytest",
    ],
)
def test_script_is_no_dump(gate, text):
    assert gate(text) == text


FURTHER = "first\n---\nbig bank\n  vault 9\nthird\nQmlnQmFuaw=="
LAST = {
    "env": f"{DUMP}\nNOTE={FURTHER}",
    "empty-first-line": f"{DUMP}\nNOTE=\nbig bank",
    "crlf": f"{DUMP}\nNOTE={FURTHER}".replace("\n", "\r\n"),
    "nul": SHAPES["nul"] + f"\0NOTE={FURTHER}\0",
    "before-the-shell's-own": f"{DUMP}\nNOTE={FURTHER}\n_=/usr/bin/env",
    "last-but-one": f"{DUMP}\nNOTE={FURTHER}\nOWNER=big bank",
    "export": SHAPES["export"] + '\ndeclare -x NOTE="a \\"b\\"\n\n1 passed for big bank"',
    "set": f"{DUMP}\nNOTE='it'\\''s\n\nbig bank'",
    "dash": f"{DUMP}\nexport NOTE='it'\"'\"'s\n\nbig bank'",
    "in-json": json.dumps({"stdout": f"{DUMP}\nNOTE={FURTHER}\n", "after": "kept"}),
}


@pytest.mark.parametrize("shape", LAST)
def test_further_lines_of_the_last_variable_are_hidden(gate, shape):
    output = f"{LAST[shape]}\n1 failed"
    for masked in (gate(output), Redactor().deny_environment(output)[0]):
        assert not any(private in masked for private in ("bank", "vault", "third", "Qmln"))
        assert masked.endswith("\n1 failed")
    assert ("kept" in gate(output)) == ("kept" in output)


@pytest.mark.parametrize(
    "after",
    [
        "===== test session starts =====\nrootdir: x",
        "..F.   [100%]\nwhy",
        "....\n------\nRan 4 tests in 0.1s",
        "test_a (a.A.test_a) ... ok",
        "\n> shop@1.0.0 test\n> jest",
        " RUN  v3.0.0 /app",
        "PASS src/a.test.js",
        "Tests:       1 failed, 2 total",
        "ok  \tshop\t0.1s",
        "--- FAIL: TestA (0.00s)",
        "   Compiling shop v0.1.0 (/app)",
        "TAP version 13",
        "  ✓ adds",
        "[INFO] Scanning for projects...",
        "Traceback (most recent call last):",
        "bash: line 1: pytest: command not found",
        "$ ls",
        "```\nAll is well.",
    ],
)
def test_next_command_ends_the_last_value(gate, after):
    output = f"{DUMP}\nbig bank\n{after}"
    assert gate(output).endswith(f"ZONE=<hidden>\n{after}")
    assert Redactor().deny_environment(output)[0].endswith(f"ZONE=<hidden>\n{after}")


@pytest.mark.parametrize("last", ["_=/usr/bin/env", "PYTHONPATH=src", "DEBUG=1", 'declare -x A="b\nc"', "A=b\0"])
def test_value_that_cannot_go_on_takes_no_lines(last):
    text, kept = Redactor().deny_environment(f"{DUMP}\n{last}\nREADME.md")
    assert text.endswith("\nREADME.md")
    assert "README" not in str(kept)


def test_blank_line_ends_the_last_value_only_where_the_command_is_unknown(gate):
    assert gate(f"{DUMP}\n\nmore").endswith("\n\nmore")
    assert Redactor().deny_environment(f"{DUMP}\n\nmore\n")[0].endswith("ZONE=<hidden>\n")


def test_opaque_last_value_is_learnt_whatever_follows_it():
    redactor, value = Redactor(), random_text(20)
    redactor.deny_environment(f"SEED={value}\nREADME.md")
    assert redactor.redact([value]) == ["<secret-1>"]
