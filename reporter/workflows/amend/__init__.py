"""Changes what the author declared about a bundle, without the raw files.

Invariant: the evidence is carried over as it was stored. Nothing but masking changes it, and the erratum says so.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from reporter.collect.assertions.documents import strings_in
from reporter.collect.collector import redactor_for
from reporter.collect.declare import declarations_of
from reporter.collect.manifest import EarlierAttempt, manifest_among, open_manifest
from reporter.collect.notes.links import Links
from reporter.collect.notes.values import settle_values
from reporter.model.bundle import BUNDLE_FILE, Bundle, canonical_digest, header_of, stored_form
from reporter.model.declarations import Erratum
from reporter.model.errors import ReporterError
from reporter.model.evidence import Attempt
from reporter.model.redaction import strictest
from reporter.storage.files import load_bundle
from reporter.workflows.amend.masked_before import mask_again, masked_words
from reporter.workflows.amend.same_evidence import TIED_TO_THE_EVIDENCE, require_same_declarations, require_same_inputs
from reporter.workflows.report import options_for

AMENDABLE = ("title", "task", "release", "date", "supersedes", "result", "summary", "notes", "links", "waivers")
_FIRST_IN_FORMAT_2 = ("summary", "links")

Declared = dict[str, Any]


def amended(bundle_file: Path, manifest_path: Path, why: str) -> Bundle | None:
    """The bundle as the manifest now declares it, or None if that changes nothing."""
    if bundle_file.name != BUNDLE_FILE:
        raise ReporterError(
            f"{bundle_file} would not be replaced: amend writes {BUNDLE_FILE}.", "Give it that name first."
        )
    bundle, options = load_bundle(bundle_file), options_for(bundle_file.parent)
    manifest_path = manifest_among([manifest_path]) or manifest_path
    if not why.strip():
        raise ReporterError("--why is blank.", "Say why the bundle is amended: the report shows it.")
    if not bundle.intact:
        raise ReporterError(
            "The bundle was edited after it was written, so it cannot be amended.", "Restore it from version control."
        )
    manifest, file = open_manifest(manifest_path, options.known_rules)
    if strictest(manifest.prompts, bundle.evidence.prompts) != bundle.evidence.prompts:
        problem = "the bundle was collected with more of the prompts, and amend cannot take them out."
        raise file.error(("prompts",), problem, "Collect again with `reporter report`.")
    stored = json.loads(bundle.data)
    declared, images = declarations_of(manifest, file), {}
    require_same_inputs(bundle, manifest, declared, file)
    if declared.notes:
        links = Links(manifest, manifest_path.parent, declared.notes.text, bundle.evidence, earlier=bundle)
        declared.links, images = links.found, links.images
    old = _with_attempts(stored["declarations"], bundle.evidence.earlier_attempts)
    new = _with_attempts(stored_form(declared), manifest.earlier_attempts)
    words = {word: mark for key in old for word, mark in masked_words(_text(old[key]), _text(new.get(key))).items()}
    before = {key: canonical_digest(old.get(key)) for key in (*AMENDABLE, *TIED_TO_THE_EVIDENCE)}

    # Old and new pass the gate together, so that equal values get equal placeholders.
    redactor = redactor_for(manifest, options)
    parts = {"old": old, "evidence": stored["evidence"], "new": mask_again({**new, "why": why.strip()}, words)}
    parts = redactor.redact(parts)
    old, new, evidence = parts["old"], parts["new"], parts["evidence"]
    require_same_declarations(old, new, file)
    new["assertions"] = old.get("assertions", [])
    settle_values(new, evidence.get("resolutions", []))
    if bundle.content.format == 1 and _compared("notes", old) == _compared("notes", new):
        new.pop("links", None)  # It was made before links were followed, and its notes stay as they were shown.

    changed = [key for key in AMENDABLE if _compared(key, old) != _compared(key, new)]
    declarations = {key: new.get(key) if key in changed else value for key, value in (dict.fromkeys(new) | old).items()}
    digests = bundle.content.digests
    is_masked = canonical_digest(evidence) != digests.evidence
    if is_masked:
        evidence["masked"] = dict(sorted((Counter(evidence.get("masked")) + Counter(redactor.masked)).items()))
    if is_masked or any(canonical_digest(old.get(key)) != digest for key, digest in before.items()):
        changed.append("redact")
    if not changed:
        return None
    erratum = Erratum(
        why=new["why"],
        changed=list(dict.fromkeys("notes" if key == "links" else key for key in changed)),
        previous_digest=digests.bundle,
        previous_evidence_digest=digests.evidence if is_masked else None,
    )
    declarations |= {"errata": [*old.get("errata", []), stored_form(erratum)], "earlier_attempts": None}
    declarations = {key: value for key, value in declarations.items() if value is not None}
    header = header_of(stored)
    if any(key in declarations for key in _FIRST_IN_FORMAT_2):
        header["format"] = max(header["format"], 2)
    sealed = Bundle.seal(declarations, evidence, **header)
    return replace(sealed, images={name: images[name] for name in sealed.declarations.images})


def _with_attempts(declared: Declared, attempts: Sequence[Attempt | EarlierAttempt]) -> Declared:
    return {**declared, "earlier_attempts": [{"name": attempt.name, "why": attempt.why} for attempt in attempts]}


def _text(value: Any) -> str:
    return "\n".join(strings_in(value))


def _compared(key: str, declared: Declared) -> Any:
    # The claims in unchanged notes stay as they were found, so that an upgrade does not turn the bundle red.
    return declared.get(key, {}).get("text") if key in ("summary", "notes") else declared.get(key)
