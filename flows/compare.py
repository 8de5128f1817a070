"""The comparison flow."""

import json
import shutil
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from prefect.artifacts import create_table_artifact

from flows.define import pipeline_flow
from flows.options.declarations import COMPARED, CompareOptions
from flows.options.named_methods import named_classifiers, named_selectors, names_shown
from flows.outcome import Outcome
from flows.pipeline import SAMPLE_NOTICE, Pipeline
from flows.results import finishing, publishing, require_results, result_folder
from fsalgos.corpus.survey import describe_split
from fsalgos.errors import InputError
from fsalgos.evaluation.folds import given_split, later_folds, stratified_folds
from fsalgos.evaluation.settings import ReportSettings
from fsalgos.evaluation.summary import key_of
from fsalgos.memory import TooLarge
from fsalgos.methods import Method
from fsalgos.report.leaks import with_leaks
from fsalgos.report.markdown import render_markdown
from fsalgos.report.page import render_page
from fsalgos.report.paper_files import write_paper_files
from fsalgos.selectors.settings import SelectionSettings
from fsalgos.selectors.steering import steer
from tasks.report import leaks, report
from tasks.store.artifacts import MANIFEST
from tasks.store.references import FoldRef
from tasks.store.sweep import Sweep
from tasks.tracking.runs import comparison_runs

_DEFAULT_FOLDS = 5
_REPORT_DATA = "report.json"
_ARTIFACT_COLUMNS = (
    "selector",
    "k",
    "classifier",
    "n_terms",
    "macro_f1",
    "macro_f1_std",
    "micro_f1",
    "p_value",
)


@pipeline_flow(CompareOptions)
def compare(pipeline: Pipeline, options: CompareOptions) -> Outcome:
    """Compare selectors across budgets and classifiers, and recommend one."""
    return run_comparison(pipeline, options)


def run_comparison(pipeline: Pipeline, options: CompareOptions) -> Outcome:
    session = pipeline.session
    selectors = named_selectors(options.selectors, options.terms)
    if options.selectors == COMPARED:
        selectors = _those_that_fit(pipeline, selectors, SelectionSettings.of(options))
    folds = _folds(pipeline, options)
    classifiers = named_classifiers(options.classifiers, options.seed)
    sweep = pipeline.sweep(
        folds, selectors, options.k, classifiers, options.weighting, SelectionSettings.of(options)
    )
    problems = require_results(pipeline, "compare", sweep)
    future = session.submit(
        report, "", sweep, ReportSettings.of(options), after=session.completed("evaluate")
    )
    folder = session.result(future).path
    content = json.loads((folder / _REPORT_DATA).read_bytes())
    advice = content["recommendation"]
    found = _find_leaks(pipeline, options, sweep, advice, selectors, classifiers)
    content["recommendation"] = with_leaks(advice, found, options.tolerance)
    content["design"]["by_time"] = bool(options.time_column)
    if pipeline.is_sample:
        content["recommendation"]["findings"].insert(0, SAMPLE_NOTICE)
    out = _publish(pipeline, options, folder, content, _has_own_split(pipeline, options))
    outcome = Outcome(out, content, session.stages, problems)
    with finishing(outcome), tempfile.TemporaryDirectory() as scratch:
        params = pipeline.params() | {"folds": len(folds) // options.repeats}
        runs = comparison_runs(content, folder, selectors, params, Path(scratch))
        runs[-1].files += [
            out / name for name in ("report.html", "summary.csv", "per_class.parquet", "config.yaml")
        ]
        pipeline.track("compare", runs)
        _show_in_prefect(content)
    return outcome


def _those_that_fit(
    pipeline: Pipeline, selectors: dict[str, Method], settings: SelectionSettings
) -> dict[str, Method]:
    fitting = {}
    for name, method in selectors.items():
        try:
            pipeline.require_room(name, method, settings)
            fitting[name] = method
        except TooLarge as error:
            pipeline.session.remark([f"Left out of the comparison: {error.need}"])
    return fitting


def _has_own_split(pipeline: Pipeline, options: CompareOptions) -> bool:
    """A column of groups or times asks for folds of its own, as `folds` does. Only `test` is fixed."""
    asks_for_folds = options.folds or options.group_column or options.time_column
    n_test = pipeline.facts["test_documents"]
    return bool(options.test or not asks_for_folds) and 0 < n_test < pipeline.facts["documents"]


def _folds(pipeline: Pipeline, options: CompareOptions) -> list[FoldRef]:
    facts = pipeline.facts
    if options.time_column:
        if options.test or options.repeats > 1:
            raise InputError("--time-column fixes what is tested, so it cannot go with --test or --repeats.")
        folds = pipeline.split(later_folds, folds=options.folds)
        tested = f"{sum(fold.facts['test'] for fold in folds):,} documents are tested"
        pipeline.session.remark([f"Split by time: {tested}, each on a model of earlier documents only."])
        return folds
    if _has_own_split(pipeline, options):
        if options.repeats > 1:
            raise InputError("This corpus has its own split, which cannot be repeated. Add --folds.")
        pipeline.session.remark(describe_split(facts, facts["test_documents"]))
        return pipeline.split(given_split)
    n_folds = options.folds or _DEFAULT_FOLDS
    if small := [label for label, size in facts["classes"].items() if size < n_folds]:
        pipeline.session.remark(
            [
                f"Classes with fewer documents than the {n_folds} folds count only in the folds that test "
                f"them: {', '.join(small[:10])}{' and more' if small[10:] else ''}."
            ]
        )
    return pipeline.split(stratified_folds, folds=n_folds, repeats=options.repeats, seed=options.seed)


def _find_leaks(
    pipeline: Pipeline,
    options: CompareOptions,
    sweep: Sweep,
    advice: dict[str, Any],
    selectors: dict[str, Method],
    classifiers: dict[str, Method],
) -> dict[str, Any]:
    """The recommended choice's scores without boilerplate and without copies, where there are any."""
    session, facts, stripped = pipeline.session, pipeline.facts, None
    selector, k, classifier = key = key_of(advice)
    if facts["boilerplate"]["rules"] and not options.strips_boilerplate:
        bare, settings = pipeline.without_boilerplate(), SelectionSettings.of(options)
        counting = steer(selectors[selector], settings, bare.text)[0]
        if counting.is_words and not (selectors[selector].view or classifiers[classifier].view):
            bare.matrices.correct_words(counting, pipeline.matrices)
        try:
            stripped = bare.sweep(
                sweep.folds,
                {selector: selectors[selector]},
                [k or 1],
                {classifier: classifiers[classifier]},
                options.weighting,
                settings,
            )
            trouble = stripped.failures.get(selector)
        except InputError as error:  # such as no term being left
            trouble = str(error)
        if trouble:
            stripped = None
            session.remark([f"Without its boilerplate, the corpus cannot be scored: {trouble}"])
    found = {}
    if stripped or (facts["test_copies"] and _has_own_split(pipeline, options)):
        after = session.completed("evaluate")
        found = session.result(session.submit(leaks, "leaks", sweep, stripped, key, after=after)).facts
    is_gone = facts["boilerplate"]["rules"] and options.strips_boilerplate
    return found | {"macro_f1_without_boilerplate": advice["macro_f1"]} if is_gone else found


def _publish(
    pipeline: Pipeline, options: CompareOptions, folder: Path, content: dict[str, Any], is_given: bool
) -> Path:
    """The cached report knows no names or paths, so the files that show them are made here."""
    facts, out = pipeline.facts, result_folder(pipeline)
    sizes = facts["classes"].values()
    corpus = {
        "Documents": f"{facts['documents']:,}",
        "Classes": f"{len(sizes):,}, of {min(sizes):,} to {max(sizes):,} documents",
        "Characters": f"{facts['characters']:,}",
        "Repeated texts": f"{facts['duplicates']:,}",
        "Digest": facts["digest"],
    }
    # The page is for sending to others, who need not see the folders of this machine.
    names = {name: path.name for name, path in pipeline.options.paths().items()} | {"corpus": pipeline.title}
    for name, paths in groupby(pipeline.options.list_files(), itemgetter(0)):
        names[name] = ", ".join(path.name for _, path in paths)
    settings = {
        name: names.get(name) or (", ".join(map(str, value)) if isinstance(value, list) else str(value))
        for name, value in pipeline.params().items()
        if hasattr(pipeline.options, name) and value is not None and value is not False
    }
    page = render_page(
        content, title=pipeline.title, corpus=corpus, settings=settings, remarks=pipeline.session.remarks
    )
    extra = {"given_split": is_given} | {name: content[name] for name in ("recommendation", "failures")}
    with publishing(pipeline, "compare", out, extra) as staging:
        for path in folder.iterdir():
            if path.name not in (MANIFEST, _REPORT_DATA):
                shutil.copyfile(path, staging / path.name)
        (staging / "report.html").write_text(page, "utf-8", newline="\n")
        (staging / "summary.md").write_text(render_markdown(content), encoding="utf-8", newline="\n")
        write_paper_files(content, staging, pipeline.title, names_shown(options))
    return out


def _show_in_prefect(content: dict[str, Any]) -> None:
    rows = [
        {
            name: round(row[name], 4) if isinstance(row[name], float) else row[name]
            for name in _ARTIFACT_COLUMNS
        }
        for row in content["summary"]
    ]
    create_table_artifact(rows, key="summary", description=content["recommendation"]["sentence"])
