"""Finding the user's mistakes before any server starts. Flows check again, for deployments."""

from dataclasses import replace
from pathlib import Path

from flows.options.config_files import CONFIG, RUN_INDEX
from flows.options.declarations import (
    AssessOptions,
    CompareOptions,
    CorpusOptions,
    ReproduceOptions,
    RunOptions,
    SelectOptions,
    TrainOptions,
)
from flows.options.named_methods import named_classifiers, named_selectors, names_shown
from flows.options.study_options import StudyOptions
from fsalgos.classifiers.registry import parse_classifier
from fsalgos.corpus.facts import check_opening
from fsalgos.corpus.reader import CorpusReader
from fsalgos.corpus.source import existing_path
from fsalgos.errors import InputError
from fsalgos.model.folder import load_model
from fsalgos.model.saving import DESCRIPTION as MODEL_INDEX
from fsalgos.model.saving import FILES as MODEL_FILES
from fsalgos.papers.registry import REPRODUCTION_FILES, check_paper
from fsalgos.report import assessment_files
from fsalgos.report.paper_files import PAPER_FILES
from fsalgos.selectors.registry import parse_selector, with_terms
from fsalgos.selectors.settings import SelectionSettings
from fsalgos.selectors.steering import check_plan
from fsalgos.study.contents import STUDY_FILES
from tasks.store.live_code import users_code
from tasks.store.publish import check_file, check_folder
from tasks.tracking.tracker import slug

TERMS_HEADER = "rank,term,score,class"
DETAILS_INDEX = "details.json"
_RESULT_FILES = [
    *(f"{name}.parquet" for name in ("results", "terms", "predictions", "per_class", "summary")),
    *("summary.csv", "summary.md", "curves.pdf", "curves.svg", "report.html", CONFIG),
    *PAPER_FILES,
    *("mistakes.csv", "excerpts.js"),
]


def check_options(options: CorpusOptions) -> None:
    out = options.paths().get("out")
    if isinstance(options, StudyOptions):
        _check_study(options, out)
        return
    if isinstance(options, RunOptions):
        plan_remarks(options)
    if isinstance(options, AssessOptions):
        load_model(options.model_folder())
        if out:
            check_folder(out, assessment_files.INDEX, assessment_files.TABLES)
    if isinstance(options, CompareOptions):
        names_shown(options)
        if options.test and (options.folds or options.repeats > 1):
            raise InputError("--test gives one split, so it cannot go with --folds or --repeats.")
        if out:
            check_folder(out, RUN_INDEX, _RESULT_FILES)
    if isinstance(options, SelectOptions):
        if out:
            check_file(out, TERMS_HEADER)
        if options.details:
            check_folder(Path(options.details), DETAILS_INDEX, [])
    if isinstance(options, TrainOptions):
        if not out:
            raise InputError("Name the model's folder with --out.")
        check_folder(out, MODEL_INDEX, MODEL_FILES)
    if isinstance(options, ReproduceOptions):
        check_paper(options.paper)
        if out:
            check_folder(out, RUN_INDEX, [*REPRODUCTION_FILES, CONFIG])
    _check_out_is_apart(options, out)


def _check_study(options: StudyOptions, out: Path | None) -> None:
    comparisons = options.comparisons()
    folders = corpus_folders(list(comparisons), out) if out else {}
    for name, comparison in comparisons.items():
        check_options(replace(comparison, out=str(folders[name])) if out else comparison)
    if out:
        check_folder(out, RUN_INDEX, [*STUDY_FILES, CONFIG])
    _check_out_is_apart(options, out)


def corpus_folders(names: list[str], out: Path) -> dict[str, Path]:
    """Apart even where the file system ignores case."""
    folders: dict[str, Path] = {}
    for number, name in enumerate(names, 1):
        is_taken = any(folder.name.lower() == slug(name).lower() for folder in folders.values())
        folders[name] = out / "corpora" / (f"{slug(name)}-{number}" if is_taken else slug(name))
    return folders


def check_corpus(options: CorpusOptions) -> None:
    if isinstance(options, StudyOptions):  # it goes on without a corpus that cannot be read
        return
    corpus, *others = options.sources()
    if isinstance(options, AssessOptions):  # it is read as the model says, and one class will do
        existing_path(corpus)
        return
    check_opening(CorpusReader(corpus, options.reading))
    for test in others:
        next(iter(CorpusReader(test, options.reading)), None)


def plan_remarks(options: RunOptions) -> list[str]:
    """Check that the methods and the text options go together, and say which options will have no effect."""
    text = options.text_settings()
    if isinstance(options, CompareOptions):
        selectors = list(named_selectors(options.selectors, options.terms).values())
        classifiers, budgets = list(named_classifiers(options.classifiers, options.seed).values()), options.k
    elif isinstance(options, TrainOptions):
        options = options.decided()
        selectors, budgets = [parse_selector(options.selector)], [options.k]
        classifiers = [parse_classifier(options.classifier)]
    elif isinstance(options, SelectOptions):
        selectors = [parse_selector(with_terms(options.selector, options.terms))]
        classifiers, budgets = [], [options.k]
    else:
        return text.remarks()
    remarks = check_plan(selectors, classifiers, budgets, SelectionSettings.of(options), text)
    codes = {method.name: users_code(method) for method in selectors}
    if options.plugin and not any(mark for mark, _ in codes.values()):
        remarks.append("No selector of --plugin is named for this run, so it has no effect.")
    return remarks + [
        f"{name} is computed anew on every run: it {why}, so a change could go unseen."
        for name, (_, why) in codes.items()
        if why
    ]


def _check_out_is_apart(options: CorpusOptions, out: Path | None) -> None:
    for source in options.sources():
        if out and out.is_relative_to(source):
            raise InputError(
                f"--out is inside the corpus {source}, where the next run would read it as documents."
            )
