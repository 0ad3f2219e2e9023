"""The generated parts of the manual.

As a MkDocs hook, it writes reports/ from evidence/ before each build. Run as a script (`make docs`), it rewrites the
references of the commands, the settings and the rules, and the JSON Schemas. Those are committed, so that editors and
readers of the repository have them.
"""

import json
from enum import Enum
from inspect import cleandoc
from pathlib import Path

from typer.main import get_command

from reporter.checks.rule import all_rules
from reporter.cli.app import COMMANDS, EXIT_CODES, application
from reporter.cli.check import CheckFormat
from reporter.cli.lookup import SchemaOf, schema_text
from reporter.publish.pages import Look
from reporter.publish.site import publish
from reporter.render.check_github import MAX_ANNOTATIONS
from reporter.render.check_sarif import MAX_RESULTS
from reporter.render.templating import environment
from reporter.storage.config import load_config

SITE = Path(__file__).parent
EVIDENCE = SITE.parent / "evidence"

FORMATS = {
    "text": "The verdicts and findings, for people.",
    "json": "`bundles`, the `findings` that belong to no bundle, the bundles that were `unreadable`, and with "
    "`--release` the `release`.",
    "github": f"The text, with up to {MAX_ANNOTATIONS} annotations each for errors and warnings, and "
    f"{MAX_ANNOTATIONS - 1} for lines that never ran. An annotation points at the cited file if git has it, or else at "
    "a committed report or bundle. The comment and a stored bundle's whole report go to `$GITHUB_STEP_SUMMARY`.",
    "junit": "A test case for each bundle.",
    "sarif": f"SARIF 2.1.0, with up to {MAX_RESULTS:,} results. A waived finding is a notification, because GitHub "
    "ignores suppressions.",
}

# The models that have a table of their own. Any other is spelled out under its key, as in `site.name`.
TABLES = {
    "Release": "Release",
    "Assertion": "Assertion",
    "Selector": "Selector",
    "Policy": "Policy",
    "RedactOptions": "Redaction",
}
# These have the keys of a model above. What they add is spelled out under their key.
VARIANTS = {"TeamRule": "Assertion", "Found": "Selector"}
TYPES = {"string": "text", "integer": "whole number", "number": "number", "boolean": "`true`, `false`"}


def commands_page():
    return _page(
        "commands",
        commands=[_command(get_command(application(name)).commands[name]) for name in COMMANDS],
        options=[_parameter(option) for option in get_command(application(None)).params],
        exit_codes=EXIT_CODES,
        formats={form.value: FORMATS[form] for form in CheckFormat},
    )


def _command(command):
    """Typer's versions differ in how they lay out the help, so only what was declared is read."""
    shown = [parameter for parameter in command.params if not parameter.hidden]
    usage = ["reporter", command.name]
    if any(parameter.param_type_name == "option" and not parameter.required for parameter in shown):
        usage.append("[OPTIONS]")
    for parameter in shown:
        if parameter.required:
            usage.append(_spelling(parameter))
        elif parameter.param_type_name == "argument":
            usage.append(f"[{_spelling(parameter)}]")
    return {
        "name": command.name,
        "summary": command.short_help,
        "usage": " ".join(usage),
        "paragraphs": [" ".join(paragraph.split()) for paragraph in cleandoc(command.help).split("\n\n")],
        "parameters": [_parameter(parameter) for parameter in shown if parameter.help],
    }


def _spelling(parameter):
    if parameter.param_type_name == "argument":
        return (parameter.metavar or parameter.name.upper()) + "..." * (parameter.nargs != 1)
    value = "" if parameter.is_flag else parameter.metavar or parameter.opts[0].removeprefix("--").upper()
    return f"{', '.join(sorted(parameter.opts, key=len))} {value}".strip()


def _parameter(parameter):
    text = parameter.help
    if isinstance(default := parameter.default, Enum):
        choices = (f"`{choice.value}`" + " (the default)" * (choice is default) for choice in type(default))
        text += f" One of {', '.join(choices)}."
    return {"spelling": _spelling(parameter), "help": text}


def settings_page():
    config, manifest = (json.loads(schema_text(of)) for of in (SchemaOf.CONFIG, SchemaOf.MANIFEST))
    models = config["$defs"] | manifest["$defs"]
    tables = {"reporter.yaml": config, "Manifest": manifest} | {title: models[name] for name, title in TABLES.items()}
    return _page(
        "settings", tables=[{"title": title, "rows": list(_keys(model, models))} for title, model in tables.items()]
    )


def _keys(model, models, prefix="", leave_out=()):
    for name, key in model["properties"].items():
        if name in leave_out:
            continue
        default = key.get("default")
        default = "" if default in (None, [], {}) or isinstance(default, dict) else json.dumps(default).strip('"')
        yield {
            "name": prefix + name,
            "type": _type(key),
            "default": "required" if name in model.get("required", ()) else default and f"`{default}`",
            "description": key.get("description") or models[next(_models_in(key))]["description"],
        }
        for inner in _models_in(key):
            if inner not in TABLES and "properties" in models[inner]:
                listed = models[VARIANTS[inner]]["properties"] if inner in VARIANTS else ()
                yield from _keys(models[inner], models, f"{prefix}{name}{'[]' * ('items' in key)}.", listed)


def _models_in(schema):
    if "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    for inner in filter(None, [*schema.get("anyOf", ()), schema.get("items")]):
        yield from _models_in(inner)


def _type(schema):
    if options := [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]:
        return " or ".join(map(_type, options))
    if name := schema.get("$ref", "").rpartition("/")[2]:
        title = TABLES.get(VARIANTS.get(name, name))
        return f"[{title.lower()}](#{title.lower()})" if title else "any" if name == "JsonValue" else "mapping"
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if schema["type"] == "object":
        return f"map of {_type(schema['additionalProperties'])}"
    return schema.get("format") or TYPES[schema["type"]]


def rules_page():
    return _page("rules", rules=[rule for _, rule in sorted(all_rules().items())])


def _page(name, **values):
    return environment().get_template(f"{name}.md.j2").render(values)


def committed_files():
    pages = {
        "commands.md": commands_page(),
        "settings.md": settings_page(),
        "rules.md": rules_page(),
    }
    return pages | {f"schemas/{of}.schema.json": schema_text(of) for of in SchemaOf}


def on_pre_build(config):
    look = Look("Example reports", standalone=False)
    publish(EVIDENCE, SITE / "reports", load_config(EVIDENCE), look, allow_inconsistent=True)


if __name__ == "__main__":
    for name, text in committed_files().items():
        (SITE / name).parent.mkdir(exist_ok=True)
        (SITE / name).write_bytes(text.encode())
