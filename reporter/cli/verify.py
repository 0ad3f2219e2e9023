"""`reporter sign` and `reporter verify`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.options import BundlePath, Session
from reporter.cli.output import EXIT_INCONSISTENT, emit, shown, warn
from reporter.model.bundle import SIGNATURE_FILE
from reporter.model.errors import ReporterError
from reporter.render.escape import one_line
from reporter.render.terminal import inert
from reporter.storage.files import bundle_file, load_bundle, write_files
from reporter.workflows.verify import signature, verify_bundle


def sign(
    path: BundlePath, key: Annotated[Path, typer.Option(metavar="PRIVATE.pem", help="An Ed25519 private key.")]
) -> None:
    """Sign a bundle: write an in-toto statement in a DSSE envelope to bundle.dsse.json beside it."""
    file, signer = bundle_file(path), signature.private_key(key)
    bundle = load_bundle(file)
    if not bundle.intact:
        warn(f"reporter: {file} was edited after it was written (integrity.digest), so it is not signed. Restore it.")
        raise typer.Exit(EXIT_INCONSISTENT)
    write_files(file.parent, {SIGNATURE_FILE: signature.sign(bundle, signer)})
    emit(f"Wrote {shown(file.with_name(SIGNATURE_FILE))}.")


def verify(
    path: BundlePath,
    further_sources: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="INPUT")] = None,
    sources: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT...", help="Collect these again, and compare with the bundle.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="PUBLIC.pem", help="Check the signature with this key.")] = None,
    session: Session = None,
) -> None:
    """Check a bundle's digests and, if asked, its signature and its sources. Exit 1 if one does not hold."""
    if further_sources and not sources:
        raise ReporterError("`verify` takes one bundle.", "Put its raw files after --sources.")
    conclusions = verify_bundle(path, key, [*(sources or ()), *(further_sources or ())], session)
    for found in conclusions:
        emit(inert(f"{'ok  ' if found.holds else 'FAIL'}  {found.state}: {one_line(found.text)}"))
    raise typer.Exit(0 if all(found.holds for found in conclusions) else EXIT_INCONSISTENT)
