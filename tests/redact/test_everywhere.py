"""Once a value is known anywhere in a run, it is masked everywhere in the bundle, however it is spelt."""

import base64
import html
import json
import random
import re
import shlex
import traceback
from urllib.parse import quote, quote_plus

import pytest

from reporter import api
from reporter.model.bundle import Bundle
from reporter.redact.last_scan import refuse_leaks
from reporter.redact.leaks import find_leaks
from reporter.redact.redactor import Redactor
from tests.agents import Claude
from tests.redact.fakes import github_token, random_text
from tests.world import write_lines

ESCAPES = [
    str,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text)[1:-1].replace("&", "\\u0026").replace("<", "\\u003c").replace("/", "\\/"),
    quote,
    lambda text: re.sub("%..", lambda escape: escape[0].lower(), quote_plus(text)),
    html.escape,
    lambda text: "".join(sign if sign.isalnum() else f"&#{ord(sign)};" for sign in text),
    lambda text: re.sub(r"([^\w\x80-\uffff])", r"\\\1", text),
]
LAST_STEPS = [
    shlex.quote,
    lambda text: base64.b64encode(text.encode()).decode(),
    lambda text: base64.urlsafe_b64encode(f"x:{text}".encode()).decode(),
    lambda text: text.encode().hex(),
    lambda text: f"{text[:3]}\x1b[1;31m{text[3:]}\x1b[0m",
    lambda text: json.dumps(f"{text[:3]}\x1b[1m{text[3:]}"),
]


def spellings(value, chance):
    return [chance.choice(ESCAPES)(chance.choice(ESCAPES)(value)) for _ in range(8)] + [
        step(value) for step in LAST_STEPS
    ]


def password(chance, seed):
    signs = "".join(chance.sample("&<>\"'/@!#é", 3))
    return f"{random_text(6, seed)}{signs[0]}{random_text(5, seed)}{signs[1:]}{random_text(7, seed)}"


@pytest.mark.parametrize("seed", range(40))
def test_a_secret_is_masked_in_any_spelling_whichever_one_made_it_known(seed):
    chance = random.Random(seed)
    value = password(chance, seed)
    redactor = Redactor()
    redactor.learn(
        chance.choice(
            [
                json.dumps({"password": value}),
                f"postgres://app:{quote(value, safe='')}@localhost/a",
                f"gh auth login --with-token <<< {shlex.quote(value)}",
                f"CREATE ROLE app PASSWORD '{value.replace(chr(39), chr(39) * 2)}';",
            ]
        )
    )
    for masked in redactor.redact([f"saw {each} here" for each in spellings(value, chance)]):
        assert re.fullmatch(r"saw ['\"]?(?:[\w-]*<secret-\d+>)+[\w=-]*['\"]? here", masked)


@pytest.mark.parametrize("seed", range(20))
def test_a_name_is_masked_in_any_spelling_and_letter_case(seed):
    chance = random.Random(seed)
    name = chance.choice(["Zoë O'Wombat", "Hairy Wombat", "José Wombat-Emu"])
    redactor = Redactor()
    redactor.learn(f"Author: {name} <a@example.test>")
    cased = chance.choice([str, str.upper, str.lower])(name)
    texts = [chance.choice(ESCAPES)(chance.choice(ESCAPES)(cased)) for _ in range(8)]
    assert set(redactor.redact([f"by {each}." for each in texts])) == {"by <user-1>."}


def filler(count):
    return "a harmless line\n" * count


@pytest.mark.parametrize(
    "reveal",
    [
        lambda session, text: session.hears(filler(500) + text + "\n" + filler(500)),
        lambda session, text: session.runs("cat notes", filler(500) + text + "\n" + filler(500)),
        lambda session, text: session.runs(filler(500) + text + "\n" + filler(500), ""),
        lambda session, text: session.uses("Write", {"file_path": "setup.sh", "content": text}),
    ],
    ids=["prompt", "output", "command", "written"],
)
@pytest.mark.parametrize("in_another_session", [False, True])
def test_what_is_known_only_later_and_from_dropped_text_is_masked(tmp_path, reveal, in_another_session):
    value = random_text(14)
    first = Claude().hears(f"Wombat says that {value} is refused.")
    later = Claude(session="b" * 8) if in_another_session else first
    reveal(later, f"cd ~wombat/src; vault login {value}")
    for name, session in {"a": first, "b": later}.items():
        write_lines(tmp_path / f"{name}.jsonl", session.rows)
    bundle = api.collect(*sorted(tmp_path.iterdir())[: 1 + in_another_session])
    assert b"<user-1> says that <secret-1> is refused." in bundle.data
    refuse_leaks(bundle)


def test_a_token_that_only_the_maintained_rules_know_is_learnt_from_dropped_text(gate):
    tail = random_text(32, alphabet="0123456789abcdef")
    assert gate(f"saw shpat_{tail}".encode().hex(), f"{filler(50)}saw shpat_{tail}\n{filler(50)}") == "<secret-1>"


def test_a_rescan_says_where_each_leak_is_and_its_kind():
    found = find_leaks(["cd ~wombat/src", "/home/emus/src", "ether 3c:22:fb:9a:41:7e"])
    assert found == [("/0", "user name"), ("/1", "home path"), ("/2", "network address")]


@pytest.mark.parametrize(("ruleset", "flags", "code"), [(1, [], 0), (1, ["--rules", "latest"], 1), (2, [], 1)])
def test_a_leak_is_a_warning_for_a_bundle_older_than_todays_redaction(cli, tmp_path, ruleset, flags, code):
    write_lines(tmp_path / "a.jsonl", Claude().runs("pytest", "1 passed in 0.1s").rows)
    evidence = json.loads(api.collect(tmp_path / "a.jsonl").data)["evidence"]
    api.save(Bundle.seal({"title": "cd /home/wombat/src"}, evidence, ruleset=ruleset), tmp_path / "stored")
    done = cli("check", "stored", "--leaks", "--format", "json", *flags)
    assert (done.code, "repo.leak" in done.out, "wombat" in done.out) == (code, True, False)


def test_an_error_of_the_api_is_masked_with_its_traceback(tmp_path):
    (manifest := tmp_path / "evidence.yaml").write_text(f"{github_token()}: 1\n")
    with pytest.raises(api.ReporterError) as raised:
        api.collect(manifest)
    shown = "".join(traceback.format_exception(raised.value)) + repr(raised.value)
    assert (github_token() in shown, "evidence.yaml" in raised.value.problem) == (False, True)
