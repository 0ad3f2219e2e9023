"""Plugins and probes: what was configured, what was loaded, and what reached the agent."""

import json

from reporter.checks.plugins import listings
from reporter.checks.tracker.ceilings import CONFIG, ENVIRONMENT, PROBE, VARIABLES, readings
from reporter.render.excerpts import shorten
from reporter.render.page import Page, Section

_ROWS_SHOWN = 20


def _propagation(page: Page) -> list[tuple[str, str, list[object]]]:
    rows = []
    for setting, variable in VARIABLES.items():
        seen = {each.witness: each for each in readings(page.case) if each.variable == variable}
        if any(each.value is not None for each in seen.values()):
            rows.append((setting, variable, list[object](seen.get(each) for each in (CONFIG, PROBE, ENVIRONMENT))))
    return rows


def _view(page: Page) -> dict[str, object] | None:
    records = page.records
    # Of several listings of one plugin, the one made with its code loaded knows the most.
    plugins = [max(listed, key=lambda each: each.imported) for listed in listings(page.case).values()]
    variables = {
        "plugins": sorted(plugins, key=lambda each: not each.imported)[:_ROWS_SHOWN],
        "left_out": max(0, len(plugins) - _ROWS_SHOWN),
        "propagation": _propagation(page),
        "hook_probes": records.hook_probes[:_ROWS_SHOWN],
        "load_paths": records.load_paths[:_ROWS_SHOWN],
        "configs": [
            (each, shorten(json.dumps(each.settings, indent=2, sort_keys=True, ensure_ascii=False), 40, 10))
            for each in records.plugin_configs[:_ROWS_SHOWN]
        ],
        "probes": [(each, shorten(each.text, 40, 10)) for each in records.probes[:_ROWS_SHOWN]],
    }
    return variables if any(variables.values()) else None


SECTION = Section(84, "report/plugins.md.j2", _view)
