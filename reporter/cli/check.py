"""`reporter check`."""

import json
from pathlib import Path

import typer

from reporter.cli.app import MAIN_JOB, app


@app.command(rich_help_panel=MAIN_JOB)
def check(paths: list[Path], format: str = "json", strict: bool = False, require_pass: bool = False) -> None:
    from reporter import api
    from reporter.model.storage import find_bundles
    from reporter.render.verdict_json import verdict_json

    verdicts = {file: api.check(api.load(file)) for file in find_bundles(paths)}
    print(json.dumps({"bundles": [verdict_json(str(f.parent), v) for f, v in verdicts.items()]}, indent=2))
    raise typer.Exit(any(each.fails(strict=strict, require_pass=require_pass) for each in verdicts.values()))
