"""The steps of `verify`."""

from pathlib import Path

from reporter.audit.answer import Answer
from reporter.model.bundle import SIGNATURE_FILE
from reporter.model.config import load_config
from reporter.model.storage import bundle_file, load_bundle


def verify_bundle(path: Path, key: Path | None, sources: list[Path], session: str | None) -> list[Answer]:
    file = bundle_file(path)
    bundle = load_bundle(file)
    if bundle.intact:
        answers = [Answer(True, "intact", "The bundle's digests match its content.")]
    else:
        answers = [Answer(False, "edited", "The bundle's digests do not match its content (integrity.digest).")]

    if key:
        from reporter.audit.signature import public_key, verify_signature

        envelope = file.with_name(SIGNATURE_FILE)
        answers.append(verify_signature(bundle, envelope.read_bytes() if envelope.is_file() else None, public_key(key)))

    if sources:
        from reporter.audit.recollection import verify_sources
        from reporter.checks.engine import all_rules
        from reporter.collect.collector import Options

        redact = load_config(file.parent).redact or load_config(Path.cwd()).redact
        options = Options(session=session, redact=redact, known_rules=list(all_rules()))
        answers += verify_sources(bundle, sources, options)
    return answers
