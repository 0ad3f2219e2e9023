"""`reporter explain` and `reporter schema`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from reporter.checks.rule import all_rules, rule_named
from reporter.cli.output import emit
from reporter.collect.manifest import Manifest
from reporter.model.bundle import bundle_schema
from reporter.model.config import RepoConfig
from reporter.render.rule_reference import rule_list, rule_text


class SchemaOf(StrEnum):
    BUNDLE = "bundle"
    MANIFEST = "manifest"
    CONFIG = "config"


def explain(
    rule: Annotated[str | None, typer.Argument(help="A rule id, such as `test.stale`.")] = None,
) -> None:
    """Say what a rule means and what to do about it. Without one, list the rules."""
    emit(rule_text(rule_named(rule)) if rule else rule_list(all_rules().values()))


def schema(
    of: Annotated[SchemaOf, typer.Argument(case_sensitive=False, help="Which file.")] = SchemaOf.BUNDLE,
) -> None:
    """Print the JSON Schema of bundle.json, of a manifest, or of reporter.yaml, for an editor or a validator."""
    emit(schema_text(of))


def schema_text(of: SchemaOf) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    model = Manifest if of is SchemaOf.MANIFEST else RepoConfig
    schema = bundle_schema() if of is SchemaOf.BUNDLE else model.model_json_schema()
    return json.dumps(dialect | schema, indent=1) + "\n"
