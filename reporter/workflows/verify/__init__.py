"""`reporter verify`: a bundle's digests and images, then its signature, then its sources."""

from pathlib import Path

from reporter.model.bundle import SIGNATURE_FILE
from reporter.storage.files import bundle_file, load_bundle
from reporter.storage.images import image_faults
from reporter.workflows.report import options_for
from reporter.workflows.verify.conclusion import Conclusion
from reporter.workflows.verify.signature import public_key, verify_signature
from reporter.workflows.verify.sources import verify_sources


def verify_bundle(path: Path, key: Path | None, sources: list[Path], session: str | None) -> list[Conclusion]:
    file = bundle_file(path)
    bundle = load_bundle(file)
    if bundle.intact:
        conclusions = [Conclusion(True, "intact", "The bundle's digests match its content.")]
    else:
        conclusions = [Conclusion(False, "edited", "The bundle's digests do not match its content (integrity.digest).")]
    faults = dict(image_faults(bundle))
    for name in bundle.declarations.images:
        conclusions.append(Conclusion(name not in faults, faults.get(name, "unchanged"), f"The image {name}"))
    if key:
        conclusions.append(verify_signature(bundle, file.with_name(SIGNATURE_FILE), public_key(key)))
    if sources:
        conclusions += verify_sources(bundle, sources, options_for(file.parent, session))
    return conclusions
