"""A bundle's signature: an in-toto statement about its digest, in a DSSE envelope."""

import json
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import FormatError, VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey  # type: ignore[attr-defined]

from reporter.model.bundle import SIGNATURE_FILE, Bundle
from reporter.model.errors import ReporterError
from reporter.storage.files import missing_path
from reporter.workflows.verify.conclusion import Conclusion

PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:evidence-reporter:bundle:v1"

_MAX_KEY_BYTES = 1 << 16
_MAKE_PRIVATE = "Make one with `openssl genpkey -algorithm ed25519 -out private.pem`."
_MAKE_PUBLIC = "Make one with `openssl pkey -in private.pem -pubout -out public.pem`."
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, FormatError)


def private_key(path: Path) -> CryptoSigner:
    try:
        key = load_pem_private_key(_pem(path), password=None)
    except TypeError as error:
        cure = "Pass it decrypted: `--key <(openssl pkey -in private.pem)`."
        raise ReporterError(f"{path} is protected by a passphrase.", cure) from error
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ReporterError(f"{path} is not a private key in PEM form.", _MAKE_PRIVATE) from error
    if not isinstance(key, Ed25519PrivateKey):
        raise ReporterError(f"{path} is not an Ed25519 key.", _MAKE_PRIVATE)
    return CryptoSigner(key)


def public_key(path: Path) -> SSlibKey:
    try:
        key = load_pem_public_key(_pem(path))
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ReporterError(f"{path} is not a public key in PEM form.", _MAKE_PUBLIC) from error
    if not isinstance(key, Ed25519PublicKey):
        raise ReporterError(f"{path} is not an Ed25519 key.", _MAKE_PRIVATE)
    return SSlibKey.from_crypto(key)


def sign(bundle: Bundle, signer: CryptoSigner) -> bytes:
    """The envelope's stored form. Ed25519 is deterministic, so the same bundle and key give the same bytes."""
    digests = bundle.actual_digests
    statement = {
        "_type": STATEMENT_TYPE,
        "subject": [{"name": "bundle", "digest": {"sha256": digests.bundle}}],
        "predicateType": PREDICATE_TYPE,
        "predicate": {"evidence": digests.evidence, "declarations": digests.declarations},
    }
    envelope = Envelope(json.dumps(statement, separators=(",", ":")).encode(), PAYLOAD_TYPE, {})
    envelope.sign(signer)
    return json.dumps(envelope.to_dict(), indent=1).encode() + b"\n"


def verify_signature(bundle: Bundle, file: Path, key: SSlibKey) -> Conclusion:
    if not file.is_file():
        return Conclusion(False, "unsigned", f"There is no {SIGNATURE_FILE} beside the bundle.")
    try:
        document = json.loads(file.read_bytes())
        for signature in document["signatures"]:
            # DSSE makes a key id an optional hint, while the library demands the right one.
            envelope = Envelope.from_dict(document | {"signatures": [{"keyid": key.keyid, "sig": signature["sig"]}]})
            with suppress(VerificationError):
                envelope.verify([key], threshold=1)
                return _about(bundle, envelope)
        return _bad("The signature was not made with this key, or its statement was edited.")
    except _MALFORMED:
        return _bad(f"{SIGNATURE_FILE} is not an in-toto statement in a DSSE envelope.")


def _pem(path: Path) -> bytes:
    if not path.exists():
        raise missing_path(path)
    with path.open("rb") as stream:
        return stream.read(_MAX_KEY_BYTES)


def _about(bundle: Bundle, envelope: Envelope) -> Conclusion:
    """Whether a statement, whose signature is good, is about this bundle."""
    statement, actual = json.loads(envelope.payload), bundle.actual_digests
    types = (envelope.payload_type, statement["_type"], statement["predicateType"])
    if types != (PAYLOAD_TYPE, STATEMENT_TYPE, PREDICATE_TYPE):
        return _bad("This key signed the statement, but it is not about a bundle.")
    if any(subject["digest"].get("sha256") == actual.bundle for subject in statement["subject"]):
        return Conclusion(True, "signed", "The holder of this key signed this bundle.")
    if statement["predicate"]["evidence"] == actual.evidence:
        return _bad("This key signed the same evidence, but the bundle was amended since. Sign it again.")
    return _bad("This key signed another bundle.")


def _bad(why: str) -> Conclusion:
    return Conclusion(False, "bad signature", why)
