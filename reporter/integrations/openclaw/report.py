"""Plugins: what was configured, and what was loaded."""

import json

from reporter.integrations.openclaw.rules import listings
from reporter.model.probes import HookProbe, LoadPath, Plugin, PluginConfig
from reporter.render.excerpts import shorten, shown_as
from reporter.render.page import Page, section

_ROWS_SHOWN = 20

shown_as(Plugin, 50, "plugin", "id", "version", "status", "imported", "hooks", "root", "duplicate")
shown_as(PluginConfig, 51, "plugin entry", "id", "enabled", "settings")
shown_as(LoadPath, 52, "load path", "path")
shown_as(HookProbe, 53, "hook probe", "hooks", "env")


@section(84, "report/plugins.md.j2")
def plugins_section(page: Page) -> dict[str, object] | None:
    records = page.records
    # Of several listings of one plugin, the one made with its code loaded knows the most.
    plugins = [max(listed, key=lambda plugin: plugin.imported) for listed in listings(page.case).values()]
    variables = {
        "plugins": sorted(plugins, key=lambda plugin: not plugin.imported)[:_ROWS_SHOWN],
        "left_out": max(0, len(plugins) - _ROWS_SHOWN),
        "hook_probes": records.hook_probes[:_ROWS_SHOWN],
        "load_paths": records.load_paths[:_ROWS_SHOWN],
        "configs": [
            (config, shorten(json.dumps(config.settings, indent=2, sort_keys=True, ensure_ascii=False), 40, 10))
            for config in records.plugin_configs[:_ROWS_SHOWN]
        ],
    }
    return variables if any(variables.values()) else None
