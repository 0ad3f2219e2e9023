"""The strict MkDocs build. Our plugins only make it quicker, and the config names none: any generator builds it."""

import logging
import shutil
import sys
from logging.handlers import BufferingHandler
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from reporter.model.errors import ReporterError
from reporter.publish.blocks import Blocks
from reporter.publish.cache import Cache
from reporter.publish.pages import Look
from reporter.publish.reuse import Reuse
from reporter.publish.search import write_index
from reporter.render.templating import TEMPLATES, environment

CONFIG_FILE = "mkdocs.yml"
DOCS_FOLDER = "docs"
SITE_FOLDER = "site"
_CONFIG_TEMPLATE = "site/mkdocs.yml.j2"


def write_config(project: Path, look: Look) -> None:
    sections = [name for name in ("releases", "tasks") if (project / DOCS_FOLDER / name).is_dir()]
    config = environment(look.templates).get_template(_CONFIG_TEMPLATE).render(look=look, sections=sections)
    (project / CONFIG_FILE).write_bytes(config.encode())
    shutil.copytree(TEMPLATES / "site/theme", project / "theme", dirs_exist_ok=True)


def build(project: Path, look: Look, cache: Cache) -> None:
    """Build `project`'s docs folder into its site folder. Any warning fails the build."""
    write_config(project, look)
    # A config of the user's may tie the pages together, or extend their Markdown.
    users_config = look.templates and (look.templates / _CONFIG_TEMPLATE).exists()
    reuse = Reuse(cache, (project / CONFIG_FILE).read_text("utf-8"), independent=not users_config)
    complaints, log = BufferingHandler(capacity=sys.maxsize), logging.getLogger("mkdocs")
    complaints.setLevel(logging.WARNING)
    log.addHandler(complaints)
    try:
        config = load_config(str(project / CONFIG_FILE), strict=True)
        config.plugins["reporter/reuse"] = reuse
        if not users_config:
            config.plugins["reporter/blocks"] = Blocks()
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()
    except MkDocsException as error:
        causes = " ".join(record.getMessage() for record in complaints.buffer[:3]) or str(error)
        raise ReporterError(
            f"The strict site build failed: {causes}", "If you override templates, check them."
        ) from error
    finally:
        log.removeHandler(complaints)
    write_index(project / SITE_FOLDER, reuse.texts)
