"""The strict MkDocs build. The config is plain and uses no plugin of ours, so other generators can build it too."""

import logging
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from reporter.model.errors import ReporterError
from reporter.publish.pages import Look
from reporter.render.templating import environment

CONFIG_FILE = "mkdocs.yml"
DOCS_FOLDER = "docs"
SITE_FOLDER = "site"


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def write_config(project: Path, look: Look) -> None:
    sections = [name for name in ("releases", "tasks") if (project / DOCS_FOLDER / name).is_dir()]
    config = environment(look.templates).get_template("site/mkdocs.yml.j2").render(look=look, sections=sections)
    (project / CONFIG_FILE).write_bytes(config.encode())


def build(project: Path) -> None:
    """Build `project`'s docs folder into its site folder. Any warning fails the build."""
    complaints, log = _Complaints(), logging.getLogger("mkdocs")
    log.addHandler(complaints)
    try:
        config = load_config(str(project / CONFIG_FILE), strict=True)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()
    except MkDocsException as error:
        causes = " ".join(complaints.messages[:3]) or str(error)
        raise ReporterError(
            f"The strict site build failed: {causes}", "If you override templates, check them."
        ) from error
    finally:
        log.removeHandler(complaints)
