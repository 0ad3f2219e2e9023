import base64
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from reporter import api
from reporter.model.base import Ref
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.provenance import Fact
from tests.git_world import sealed

ENVELOPE = Path("run/bundle.dsse.json")


def write_keys(name, key, encryption=None):
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, encryption or pem.NoEncryption())
    Path(f"{name}.pem").write_bytes(private)
    Path(f"{name}.pub").write_bytes(
        key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    )
    return key


@pytest.fixture
def key(cli):
    """The key that has signed `run`."""
    api.save(sealed(), "run")
    key = write_keys("ours", ed25519.Ed25519PrivateKey.generate())
    assert cli("sign", "run", "--key", "ours.pem").code == 0
    return key


def test_the_envelope_follows_dsse_and_in_toto(key):
    envelope = json.loads(ENVELOPE.read_bytes())
    payload = base64.b64decode(envelope["payload"], validate=True)
    signed = b"DSSEv1 28 application/vnd.in-toto+json %d %b" % (len(payload), payload)
    key.public_key().verify(base64.b64decode(envelope["signatures"][0]["sig"], validate=True), signed)
    assert json.loads(payload)["subject"][0]["digest"] == {"sha256": api.load("run").content.digests.bundle}


def test_it_verifies_after_reformatting_and_without_a_key_id(cli, key):
    Path("run/bundle.json").write_text(json.dumps(json.loads(Path("run/bundle.json").read_bytes()), sort_keys=True))
    envelope = json.loads(ENVELOPE.read_bytes())
    del envelope["signatures"][0]["keyid"]
    ENVELOPE.write_text(json.dumps(envelope))
    Path("ours.pub").write_bytes(b"\xef\xbb\xbf" + Path("ours.pub").read_bytes().replace(b"\n", b"\r\n"))
    assert cli("verify", "run", "--key", "ours.pub").code == 0


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda: write_keys("ours", ed25519.Ed25519PrivateKey.generate()), "not made with this key"),
        (lambda: api.save(sealed(declarations=Declarations(title="New")), "run"), "amended since"),
        (lambda: api.save(sealed(Records(facts=[Fact(ref=Ref(source="a"), label="a", value="b")])), "run"), "another"),
        (lambda: ENVELOPE.write_text(ENVELOPE.read_text().replace("in-toto", "other")), "statement was edited"),
        (lambda: ENVELOPE.write_text("[]"), "not an in-toto statement"),
        (ENVELOPE.unlink, "unsigned"),
    ],
)
def test_verification_says_why_it_fails(cli, key, spoil, words):
    spoil()
    done = cli("verify", "run", "--key", "ours.pub")
    assert (done.code, words in done.out) == (1, True)


def test_an_edited_bundle_is_neither_signed_nor_verified(cli, key):
    file, before = Path("run/bundle.json"), ENVELOPE.read_bytes()
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"declarations": {"title": "Edited"}}))
    assert cli("sign", "run", "--key", "ours.pem").code == 1
    assert ENVELOPE.read_bytes() == before
    assert cli("verify", "run").code == 1


@pytest.mark.parametrize(
    ("command", "file", "words"),
    [
        ("sign", "ours.pub", "not a private key"),
        ("verify", "ours.pem", "not a public key"),
        ("sign", "curve.pem", "not an Ed25519 key"),
        ("verify", "curve.pub", "not an Ed25519 key"),
        ("sign", "locked.pem", "passphrase"),
        ("sign", "our.pem", "Did you mean `ours.pem`?"),
    ],
)
def test_a_bad_key_is_refused(cli, key, command, file, words):
    write_keys("curve", ec.generate_private_key(ec.SECP256R1()))
    write_keys("locked", key, pem.BestAvailableEncryption(b"test"))
    done = cli(command, "run", "--key", file)
    assert (done.code, words in done.err) == (2, True)
