"""The generated parts of the manual.

As a MkDocs hook, it writes reports/ from evidence/ before each build. Run as a script (`make docs`), it rewrites the
rule reference and the JSON Schemas, which are committed so that editors and readers of the repository have them.
"""

from pathlib import Path

from reporter.checks.rule import all_rules
from reporter.cli.lookup import SchemaOf, schema_text
from reporter.publish.pages import Look
from reporter.publish.site import publish
from reporter.render.rule_reference import rule_page
from reporter.storage.config import load_config

SITE = Path(__file__).parent
EVIDENCE = SITE.parent / "evidence"


def committed_files():
    schemas = {f"schemas/{each}.schema.json": schema_text(each) for each in SchemaOf}
    return {"rules.md": rule_page(all_rules().values()), **schemas}


def on_pre_build(config):
    look = Look("Example reports", standalone=False)
    publish(EVIDENCE, SITE / "reports", load_config(EVIDENCE), look, allow_inconsistent=True)


if __name__ == "__main__":
    for name, text in committed_files().items():
        (SITE / name).parent.mkdir(exist_ok=True)
        (SITE / name).write_bytes(text.encode())
