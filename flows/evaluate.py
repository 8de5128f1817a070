"""The monitoring flow: a shipped model on new labelled documents."""

import json
import shutil
from textwrap import indent
from typing import Any

from prefect.artifacts import create_markdown_artifact

from flows.define import session_flow
from flows.options.config_files import result_settings
from flows.options.declarations import EvaluateOptions
from flows.outcome import Outcome
from flows.results import finishing
from flows.runtime.session import Session
from fsalgos.corpus.notes import describe_notes
from fsalgos.corpus.source import source_digest
from fsalgos.model.folder import load_model
from fsalgos.report.assessment_files import INDEX, TABLES, describe_assessment, flattened
from tasks.assess import assessment
from tasks.store.publish import staged_folder
from tasks.tracking.tracker import TrackedRun


@session_flow(EvaluateOptions)
def evaluate(session: Session, options: EvaluateOptions) -> Outcome:
    """Score a trained model on labelled documents, and look for drift since its training."""
    model, [corpus] = options.model_folder(), options.sources()
    arguments = (model, corpus, options.reading, options.wanted_accuracy, session.workers)
    folder = session.result(session.submit(assessment, corpus.name, *arguments)).path
    figures = json.loads((folder / INDEX).read_bytes())
    session.remark([*describe_notes(figures["reading"]), figures["sentence"], *figures["remarks"]])
    outcome = Outcome(options.paths().get("out"), figures, session.stages)
    if outcome.out:
        with staged_folder(outcome.out, INDEX) as staging:
            for name in (INDEX, *TABLES):
                shutil.copyfile(folder / name, staging / name)
    with finishing(outcome):
        params = result_settings(options) | {f"model.{n}": v for n, v in load_model(model).trained_on.items()}
        params["source_digest"] = source_digest(corpus)
        files = [folder / name for name in (INDEX, *TABLES) if name != "mistakes.csv"]  # texts stay here
        run = TrackedRun(f"{model.name} on {corpus.name}", params, _metrics(figures), files)
        session.track(options.experiment, "evaluate", corpus.name, [run])
        page = indent("\n".join(describe_assessment(figures)), "    ")
        create_markdown_artifact(page, key="evaluation", description=figures["sentence"])
    return outcome


def _metrics(figures: dict[str, Any]) -> list[tuple[str, float, int]]:
    drift = figures["drift"]
    values = {name: value for name, value in flattened(figures) if isinstance(value, float)}
    values |= {"documents": figures["documents"], "without_terms": drift["without_terms"]}
    values["unknown_label_documents"] = sum(figures["unknown_labels"].values())
    values |= {f"terms_{change}": len(drift[change]) for change in ("vanished", "surged") if change in drift}
    return [(name, value, 0) for name, value in values.items()]
