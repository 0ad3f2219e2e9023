"""The steps of `verify`."""

from pathlib import Path

from reporter.model.bundle import SIGNATURE_FILE
from reporter.storage.config import load_config
from reporter.storage.files import bundle_file, load_bundle
from reporter.workflows.verify.answer import Answer


def verify_bundle(path: Path, key: Path | None, sources: list[Path], session: str | None) -> list[Answer]:
    file = bundle_file(path)
    bundle = load_bundle(file)
    if bundle.intact:
        answers = [Answer(True, "intact", "The bundle's digests match its content.")]
    else:
        answers = [Answer(False, "edited", "The bundle's digests do not match its content (integrity.digest).")]

    if key:
        from reporter.workflows.verify.signature import public_key, verify_signature

        envelope = file.with_name(SIGNATURE_FILE)
        answers.append(verify_signature(bundle, envelope.read_bytes() if envelope.is_file() else None, public_key(key)))

    if sources:
        from reporter.checks.engine import all_rules
        from reporter.collect.collector import Options
        from reporter.workflows.verify.sources import verify_sources

        redact = load_config(file.parent).redact or load_config(Path.cwd()).redact
        options = Options(session=session, redact=redact, known_rules=list(all_rules()))
        answers += verify_sources(bundle, sources, options)
    return answers
