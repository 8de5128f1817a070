"""The flow that reruns a paper's experiment."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from prefect.artifacts import create_markdown_artifact

from flows.define import pipeline_flow
from flows.options.config_files import CONFIG
from flows.options.declarations import ReproduceOptions
from flows.options.named_methods import named_classifiers, named_selectors
from flows.outcome import Outcome
from flows.pipeline import Pipeline
from flows.results import finishing, publishing, require_results, result_folder
from fsalgos.papers.registry import REPRODUCTION_FILES, load_paper
from fsalgos.papers.wording import findings_markdown, findings_text, tally
from fsalgos.selectors.settings import SelectionSettings
from tasks.reproduce import FINDINGS, claims_run, verdicts
from tasks.tracking.runs import comparison_runs

_PAGE = "claims.md"


@pipeline_flow(ReproduceOptions)
def reproduce(pipeline: Pipeline, options: ReproduceOptions) -> Outcome:
    """Rerun a paper's experiment over several seeds, and judge each of its claims."""
    session, paper = pipeline.session, load_paper(options.paper)
    selectors = named_selectors(list(paper.selectors))
    folds = pipeline.split(paper.sample, repeats=options.repeats, seed=options.seed)
    census = pipeline.matrices.of_words(paper.census) if paper.census else None
    sweep = pipeline.sweep(
        folds,
        selectors,
        list(paper.budgets),
        named_classifiers(paper.classifiers(folds[0].facts["train"]), options.seed),
        paper.weighting,
        SelectionSettings(min_df=paper.min_df, seed=options.seed),
    )
    problems = require_results(pipeline, "reproduce", sweep)
    arguments = (options.paper, sweep, pipeline.matrices.of_words(), census)
    folder = session.result(
        session.submit(verdicts, "claims", *arguments, after=session.completed("evaluate"))
    ).path
    findings = json.loads((folder / FINDINGS).read_bytes())
    out = _publish(pipeline, folder, findings)
    outcome = Outcome(out, findings_text(findings, pipeline.title), session.stages, problems)
    with finishing(outcome), tempfile.TemporaryDirectory() as scratch:
        params = pipeline.params() | {"weighting": paper.weighting, "min_df": paper.min_df}
        runs = comparison_runs(findings, folder, selectors, params, Path(scratch))
        runs.append(
            claims_run(findings["claims"], params, [out / name for name in (_PAGE, "claims.csv", CONFIG)])
        )
        pipeline.track("reproduce", runs)
        page = findings_markdown(findings, pipeline.title)
        create_markdown_artifact(page, key="claims", description=tally(findings))
    return outcome


def _publish(pipeline: Pipeline, folder: Path, findings: dict[str, Any]) -> Path:
    """The cached findings do not know the corpus's name, so the page that shows it is made here."""
    out = result_folder(pipeline)
    extra = {name: findings[name] for name in ("setting", "claims", "failures")}
    with publishing(pipeline, "reproduce", out, extra) as staging:
        for name in set(REPRODUCTION_FILES) - {_PAGE}:
            shutil.copyfile(folder / name, staging / name)
        (staging / _PAGE).write_text(findings_markdown(findings, pipeline.title), "utf-8", newline="\n")
    return out
