"""Pipeline runs, in the core's terms."""

from collections.abc import Iterator

from reporter.checks.overview import Overview, overview
from reporter.integrations.vectorstep.records import Pipeline, PipelineRun
from reporter.model.evidence import Records


@overview
def pipeline_work(records: Records) -> Iterator[Overview]:
    runs = records.of(PipelineRun)
    yield Overview(
        subject=(10, "pipeline run") if runs else (70, "pipeline definition") if records.of(Pipeline) else None,
        times=[at for run in runs for at in (run.started_at, run.ended_at)],
        models=[(step.model, step.ref) for run in runs for step in run.steps if step.model],
        tool_calls=list({run.id: run.tool_calls for run in runs if run.tool_calls is not None}.values()),
    )
