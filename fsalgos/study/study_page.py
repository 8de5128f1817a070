"""A study's report.html: one file that works offline, with links to each corpus's own report."""

import base64
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fsalgos.report.page import page_environment


def render_study_page(
    standings: dict[str, Any],
    figures: Path,
    folders: dict[str, Path],
    problems: list[str],
    remarks: list[str],
) -> str:
    """`figures` holds the study's, and `folders` are the corpora's result folders."""
    environment = page_environment(Path(__file__).with_name("templates"))
    return environment.get_template("study.html").render(
        study=standings,
        problems=problems,
        remarks=remarks,
        diagram=_embedded(figures / "critical-difference.svg"),
        sensitivity=_embedded(figures / "sensitivity.svg"),
        curves=[
            (name, quote(f"{folder.parent.name}/{folder.name}/report.html"), _embedded(folder / "curves.svg"))
            for name, folder in folders.items()
        ],
    )


def _embedded(figure: Path) -> str | None:
    if not figure.exists():
        return None
    return f"data:image/svg+xml;base64,{base64.b64encode(figure.read_bytes()).decode()}"
