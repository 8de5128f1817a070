"""report.html: one file that works offline."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fsalgos.report.palette import COLOURS
from fsalgos.report.score_grid import NO_RESULTS, describe_folds, describe_test, is_floor, name_kinds, points

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = (
    "common.js",
    "keyboard.js",
    "excerpts_panel.js",
    "chart.js",
    "scores.js",
    "classes.js",
    "terms.js",
    "costs.js",
    "controls.js",
)


def render_page(
    report: dict[str, Any],
    *,
    title: str,
    corpus: dict[str, str],
    settings: dict[str, str],
    remarks: list[str],
) -> str:
    """Render report.json together with the corpus's facts, the run's settings and remarks on reading it."""
    environment = page_environment()
    environment.filters.update(points=points, kinds=name_kinds, count=lambda number: f"{round(number):,}")
    return environment.get_template("page.html").render(
        report=report,
        title=title,
        corpus=corpus,
        settings=settings,
        remarks=remarks,
        folds=describe_folds(report["design"]),
        test=describe_test(report["design"]),
        no_results=NO_RESULTS,
        data=_script_json(
            report | {"colours": COLOURS, "floors": list(filter(is_floor, report["selectors"]))}
        ),
        style=_trusted(_TEMPLATES / "page.css"),
        script=Markup("\n").join(_trusted(_TEMPLATES / name) for name in _SCRIPTS),
        plotly=_trusted(_plotly_bundle()) if report["selectors"] else "",
    )


def page_environment(*more_templates: Path) -> Environment:
    return Environment(
        loader=FileSystemLoader([*more_templates, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _script_json(data: dict[str, Any]) -> Markup:
    """JSON that cannot end its script element. Unlike Jinja's tojson it leaves Chinese at half the size."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _trusted(path: Path) -> Markup:
    return Markup(path.read_text(encoding="utf-8"))


def _plotly_bundle() -> Path:
    """Find plotly.js in the Python package without paying for its import."""
    package = find_spec("plotly")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("report.html needs the plotly package", name="plotly")
    return Path(package.origin).parent / "package_data" / "plotly.min.js"
