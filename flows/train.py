"""The training flow: a model to ship."""

import shutil
import tempfile
from pathlib import Path

from flows.define import pipeline_flow
from flows.options.config_files import read_comparison
from flows.options.declarations import TrainOptions
from flows.outcome import Outcome
from flows.pipeline import Pipeline
from flows.results import finishing
from flows.select import choose_terms, selection_run
from fsalgos.classifiers.registry import parse_classifier
from fsalgos.evaluation.folds import given_split, whole_corpus
from fsalgos.model.fitting import ModelSettings
from fsalgos.model.saving import DESCRIPTION as MODEL_INDEX
from tasks.store.artifacts import MANIFEST
from tasks.store.publish import staged_folder
from tasks.tracking.addresses import redact, tracking_uri
from tasks.tracking.runs import save_mlflow_model
from tasks.train import train as train_task


@pipeline_flow(TrainOptions)
def train(pipeline: Pipeline, options: TrainOptions) -> Outcome:
    """Train a classifier on the chosen terms and save it as a model folder."""
    session, facts, out = pipeline.session, pipeline.facts, options.paths()["out"]
    holds_out = not options.all_documents and 0 < facts["test_documents"] < facts["documents"]
    [fold] = pipeline.split(given_split if holds_out else whole_corpus)
    if holds_out:
        session.say(
            f"Leaving out the {facts['test_documents']:,} test documents; --all-documents uses them too."
        )
    _warn_of_weak_advice(pipeline, options)
    options = options.decided()
    classifier = parse_classifier(options.classifier)
    terms, job = choose_terms(pipeline, options, fold, details=False)
    settings = ModelSettings(
        job.method,
        options.k,
        job.settings,
        classifier,
        None if classifier.view else options.weighting,
        pipeline.text,
        facts["notes"][0]["layout"],
        {"corpus_digest": facts["digest"], "selector": options.selector, "k": terms.k},
    )
    views = [job.evidence, pipeline.view_of(classifier)]
    arguments = (job.counts, views, fold, terms, settings, session.workers)
    model = session.result(
        session.submit(train_task, options.classifier, *arguments, after=session.completed("select"))
    )
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(model.path, Path(scratch) / "model", ignore=shutil.ignore_patterns(MANIFEST))
        with staged_folder(out, MODEL_INDEX) as staging:
            shutil.copytree(copy, staging, dirs_exist_ok=True)
        outcome = Outcome(out, f"{model.facts['summary']}.", session.stages)
        with finishing(outcome):
            tracker, [run_id] = pipeline.track(
                "train", [selection_run(pipeline, options, terms, Path(scratch))]
            )
            save_mlflow_model(copy, Path(scratch) / "mlflow")
            title = f"{options.sources()[0].stem} {job.method.name} {terms.k} {classifier.name}"
            tracker.log_model(run_id, Path(scratch) / "mlflow", title)
            session.say(f"MLflow model: runs:/{run_id}/model in {redact(tracking_uri())}")
    return outcome


def _warn_of_weak_advice(pipeline: Pipeline, options: TrainOptions) -> None:
    if not options.from_run:
        return
    index = read_comparison(Path(options.from_run))
    compared, facts = index["corpus"], pipeline.facts
    if not index["recommendation"].get("beats_chance", True):
        pipeline.session.say(f"Warning: in {options.from_run}, the recommended choice did not beat chance.")
    # A comparison with --test has a digest of both its corpora, so the file's own is tried too.
    if compared["digest"] != facts["digest"] and compared.get("sources", [])[:1] != facts["sources"]:
        pipeline.session.say(
            f"Warning: the corpus has changed since {options.from_run} compared it "
            f"({compared['documents']:,} documents then, {facts['documents']:,} now). Compare again."
        )
