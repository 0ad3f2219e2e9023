"""How far each of the runner's limits got on its way to the agent."""

from reporter.integrations.anvil.rules.ceilings import CONFIG, ENVIRONMENT, PROBE, VARIABLES, readings
from reporter.render.page import Page, section


@section(85, "report/ceilings.md.j2")
def ceilings_section(page: Page) -> dict[str, object] | None:
    rows = []
    for setting, variable in VARIABLES.items():
        seen = {each.witness: each for each in readings(page.case) if each.variable == variable}
        if any(each.value is not None for each in seen.values()):
            rows.append((setting, variable, [seen.get(each) for each in (CONFIG, PROBE, ENVIRONMENT)]))
    return {"propagation": rows} if rows else None
