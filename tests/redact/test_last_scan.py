import base64
import html
import json
from dataclasses import replace
from urllib.parse import quote

import pytest

from reporter import api
from reporter.model.errors import ReporterError
from reporter.redact.last_scan import refuse_leaks
from reporter.redact.masker import Masker
from tests.agents import Claude
from tests.redact.fakes import random_text
from tests.world import write_lines

PASSWORD = random_text(9) + '&"' + random_text(7)


@pytest.fixture
def collect(tmp_path):
    def bundle_of(text, cwd="/home/kestrel/app"):
        path = tmp_path / "session.jsonl"
        write_lines(path, Claude(cwd=cwd).hears(text).rows)
        return api.collect(path)

    return bundle_of


def with_text(bundle, text):
    """As if text had been added after the gate."""
    stored = json.loads(bundle.data)
    stored["declarations"]["title"] = text
    return replace(bundle, data=json.dumps(stored).encode())


@pytest.mark.parametrize(
    "spell",
    [
        str,
        quote,
        html.escape,
        json.dumps,
        lambda text: base64.b64encode(f"app:{text}\n".encode()).decode(),
        lambda text: f"{text[:5]}\x1b[0m{text[5:]}",
    ],
)
def test_a_known_secret_is_refused_in_any_spelling_and_never_repeated(collect, spell):
    bundle = collect(f"DB_PASSWORD='{PASSWORD}'")
    refuse_leaks(bundle)
    with pytest.raises(ReporterError, match=r"\(secret\) at /declarations/title") as refusal:
        refuse_leaks(with_text(bundle, f"refused {spell(PASSWORD)}"))
    assert PASSWORD[:9] not in f"{refusal.value} {vars(refusal.value)} {bundle}"


def test_a_fault_in_masking_is_caught(collect, monkeypatch):
    monkeypatch.setattr(Masker, "_identities", lambda *_: [])
    with pytest.raises(ReporterError, match="user name"):
        refuse_leaks(collect("Ask KESTREL."))


def test_a_key_that_leaks_is_not_repeated_in_the_place(collect):
    with pytest.raises(ReporterError, match=r"at /declarations/title/\*\.") as refusal:
        refuse_leaks(with_text(collect("Hello."), {"kestrel": 1}))
    assert "kestrel" not in str(refusal.value)


@pytest.mark.parametrize("name", ["runner", "speaker", "statements", "kingfisher", "secret", "address", "exited"])
def test_a_name_that_is_also_a_word_of_ours_is_no_leak(collect, name):
    refuse_leaks(collect(f"The {name} at 10.1.2.3 has DB_PASSWORD='{PASSWORD}'", cwd=f"/home/{name}/app"))


def test_a_value_inside_a_digest_or_a_longer_word_is_no_leak(collect):
    bundle = collect("DB_PASSWORD=c0ffee12", cwd="/home/decade/app")
    assert {"c0ffee12", "decade"} <= {text for _, text in bundle.private}
    refuse_leaks(with_text(bundle, "commit 75ef65c0ffee12c2cbdecade74951bc7087ca64a1 took decades"))
