"""`reporter explain` and `reporter schema`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from reporter.cli.app import app
from reporter.cli.output import emit


class Document(StrEnum):
    BUNDLE = "bundle"
    MANIFEST = "manifest"
    CONFIG = "config"


@app.command(short_help="Say what a rule means, or list the rules.")
def explain(rule: Annotated[str | None, typer.Argument(help="A rule id, such as test.stale.")] = None) -> None:
    """Say what a rule means and what to do about it. Without one, list the rules."""
    from reporter.checks.engine import all_rules, rule_named
    from reporter.render.rule_reference import rule_list, rule_text

    emit(rule_text(rule_named(rule)) if rule else rule_list(all_rules().values()))


@app.command(short_help="Print a JSON Schema.")
def schema(of: Annotated[Document, typer.Argument(case_sensitive=False, help="Which file.")] = Document.BUNDLE) -> None:
    """Print the JSON Schema of bundle.json, of a manifest, or of reporter.yaml."""
    emit(schema_text(of))


def schema_text(of: Document) -> str:
    from reporter.collect.manifest import Manifest
    from reporter.model.bundle import bundle_schema
    from reporter.model.config import RepoConfig

    models: dict[Document, type[Manifest | RepoConfig]] = {
        Document.MANIFEST: Manifest,
        Document.CONFIG: RepoConfig,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema = bundle_schema() if of is Document.BUNDLE else models[of].model_json_schema()
    return json.dumps(dialect | schema, indent=1) + "\n"
