"""How far each of the runner's limits got on its way to the agent."""

from reporter.integrations.anvil.rules.ceilings import CONFIG, ENVIRONMENT, PROBE, VARIABLES, readings
from reporter.render.page import Page, section


@section(85, "report/ceilings.md.j2")
def ceilings_section(page: Page) -> dict[str, object] | None:
    rows = []
    for setting, variable in VARIABLES.items():
        seen = {reading.witness: reading for reading in readings(page.case) if reading.variable == variable}
        if any(reading.value is not None for reading in seen.values()):
            rows.append((setting, variable, [seen.get(witness) for witness in (CONFIG, PROBE, ENVIRONMENT)]))
    return {"propagation": rows} if rows else None
