"""`reporter amend`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter import api
from reporter.cli.options import BundlePath
from reporter.cli.output import EXIT_INCONSISTENT, emit, uses_colour, warn
from reporter.model.bundle import SIGNATURE_FILE
from reporter.render.terminal import verdict_text
from reporter.storage.files import bundle_file
from reporter.workflows.amend import amended

_DIGEST_SHOWN = 16


def amend(
    bundle: BundlePath,
    manifest: Annotated[Path, typer.Argument(help="The whole manifest as it should be. A key it lacks is removed.")],
    why: Annotated[str, typer.Option("--why", metavar="TEXT", help="The reason. The report shows it as an erratum.")],
) -> None:
    """Change a bundle's title, task, release, date, supersedes, result, summary, notes, waivers or redaction.

    It needs no raw files, and refuses a change to any other key. Today's redaction runs over the whole bundle again.
    """
    file = bundle_file(bundle)
    folder, new = file.parent, amended(file, manifest, why)
    if new is None:
        emit("Nothing to amend: the bundle already says this, and redaction found nothing more.")
        return
    verdict = api.save(new, folder)
    erratum, digest = new.declarations.errata[-1], new.content.digests.evidence[:_DIGEST_SHOWN]
    emit(f"Amended: {', '.join(erratum.changed)}.")
    if previous := erratum.previous_evidence_digest:
        emit(f"Only masking changed the evidence: its digest was {previous[:_DIGEST_SHOWN]} and is {digest}.")
        warn("Version control and published copies still hold what is now masked. Revoke any secret among it.")
    else:
        emit(f"The evidence is untouched: its digest is still {digest}.")
    if (folder / SIGNATURE_FILE).exists():
        warn(f"The signature in {SIGNATURE_FILE} is now void. Sign the bundle again with `reporter sign`.")
    emit(verdict_text(folder.resolve().name, verdict, uses_colour()))
    if verdict.fails():
        raise typer.Exit(EXIT_INCONSISTENT)
