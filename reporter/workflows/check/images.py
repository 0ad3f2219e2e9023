"""The images beside a bundle, against the digests in it."""

from collections.abc import Iterator

from reporter.checks.catalogue import INTEGRITY_DIGEST, NOTES_LINK
from reporter.checks.rule import Observation, quote
from reporter.model.bundle import Bundle
from reporter.storage.images import image_faults


def image_observations(bundle: Bundle, *, has_report: bool) -> Iterator[Observation]:
    """A bundle.json that was downloaded alone lacks its images, and is none the less true."""
    for name, fault in image_faults(bundle):
        if fault == "changed":
            yield INTEGRITY_DIGEST.broken(f"The image {quote(name)} is not the one that was collected.")
        else:
            message = f"The image {quote(name)} is not beside the bundle."
            yield NOTES_LINK.broken(message, severity="error" if has_report else "warning")
