"""The study flow: the same comparison on several corpora, and one report over all."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from prefect import Task
from prefect.artifacts import create_table_artifact

from flows.compare import run_comparison
from flows.define import session_flow
from flows.options.checks import corpus_folders
from flows.options.config_files import CONFIG, RUN_INDEX, result_settings
from flows.options.declarations import CompareOptions
from flows.options.named_methods import names_shown
from flows.options.study_options import StudyOptions
from flows.outcome import IncompleteRun, Outcome
from flows.pipeline import Pipeline, describe_error
from flows.results import finishing, write_index
from flows.runtime.recording import progress
from flows.runtime.session import Session
from fsalgos.errors import InputError
from fsalgos.study.contents import STANDINGS, SUMMARY_COLUMNS
from fsalgos.study.study_page import render_study_page
from tasks.store.artifacts import MANIFEST
from tasks.store.fingerprint import digest
from tasks.store.home import home
from tasks.store.publish import staged_folder
from tasks.store.references import release_loaded
from tasks.study import report_study
from tasks.tracking.runs import study_runs


class _CorpusSession(Session):
    """One corpus's part of the run, with remarks and tallies of its own."""

    def __init__(self, whole: Session, corpus: str) -> None:
        super().__init__(whole._runner, whole._bars, whole.workers, CompareOptions)
        self.futures, self._whole, self._corpus = whole.futures, whole, corpus

    def submit(self, task: Task[..., Any], label: str, *arguments: Any, after: Sequence[Any] = ()) -> Any:
        return super().submit(task, f"{label} ({self._corpus})".strip(), *arguments, after=after)

    def track(self, *arguments: Any, **keywords: Any) -> Any:
        """The whole run numbers its logs, so that one corpus's does not replace another's."""
        return self._whole.track(*arguments, **keywords)

    def say(self, line: str) -> None:
        super().say(f"{self._corpus}: {line}")


class _Findings:
    """What the corpora have given so far."""

    def __init__(self) -> None:
        self.summaries: dict[str, list[dict[str, Any]]] = {}
        self.corpora: list[dict[str, Any]] = []
        self.problems: list[str] = []
        self.reports: list[Any] = []  # their futures, for the graph

    def add(self, name: str, facts: Any, report: dict[str, Any]) -> None:
        sizes = facts["classes"].values()
        self.summaries[name] = [{c: row[c] for c in SUMMARY_COLUMNS} for row in report["summary"]]
        self.corpora.append(
            {
                "name": name,
                "documents": facts["documents"],
                "classes": len(sizes),
                "smallest_class": min(sizes),
                "largest_class": max(sizes),
                "length": round(facts["characters"] / facts["documents"]),
                "folds": report["design"]["folds"],
                "digest": facts["digest"],
            }
        )


@session_flow(StudyOptions)
def study(session: Session, options: StudyOptions) -> Outcome:
    """Compare selectors on several corpora, and rank them over all."""
    settings = result_settings(options)
    out = options.paths().get("out") or home() / "results" / f"study-{digest(settings)[:8]}"
    comparisons, found = options.comparisons(), _Findings()
    folders = corpus_folders(list(comparisons), out)
    for name, comparison in comparisons.items():
        _compare(session, name, replace(comparison, out=str(folders[name])), found)
    if not found.corpora:
        raise IncompleteRun(Outcome(None, problems=found.problems))

    asked = {"reference": options.reference, "tolerance": options.tolerance, "names": names_shown(options)}
    future = session.submit(report_study, "study", found.summaries, found.corpora, asked, after=found.reports)
    report = session.result(future).path
    standings = json.loads((report / STANDINGS).read_bytes())
    finished = {name: folders[name] for name in found.summaries}
    page = render_study_page(standings, report, finished, found.problems, session.remarks)
    files = _publish(session, options, report, page, out, found)
    outcome = Outcome(out, standings, session.stages, found.problems)
    with finishing(outcome):
        corpora = ", ".join(finished)
        runs = study_runs(standings, list(found.summaries.values()), settings | {"corpus": corpora}, files)
        session.track(options.experiment, "study", corpora, runs)
        create_table_artifact(standings["ranks"], key="ranks", description=standings["sentence"])
    return outcome


def _compare(session: Session, name: str, options: CompareOptions, found: _Findings) -> None:
    """A corpus that fails costs only its own results."""
    part = _CorpusSession(session, name)
    try:
        pipeline = Pipeline(part, options)
        if twins := [c["name"] for c in found.corpora if c["digest"] == pipeline.facts["digest"]]:
            session.remark([f"{name} has the same documents as {twins[0]}, so it does not count again."])
            return
        try:
            outcome = run_comparison(pipeline, options)
        except IncompleteRun as incomplete:
            outcome = incomplete.outcome
        found.problems += [f"{name}: {problem}" for problem in outcome.problems]
        if outcome.content:
            found.add(name, pipeline.facts, outcome.content)
            found.reports += part.completed("report")
    except Exception as error:
        reason = error if isinstance(error, InputError) else describe_error(error)
        part.say("Failed. The study goes on without it.")
        found.problems.append(f"The corpus {name} failed: {reason}")
    finally:
        progress().outcome = None  # one corpus's results are not the study's
        release_loaded()
        for stage, tally in part.stages.items():
            for kind, count in tally.items():
                session.stages.setdefault(stage, dict.fromkeys(tally, 0))[kind] += count


def _publish(
    session: Session, options: StudyOptions, report: Path, page: str, out: Path, found: _Findings
) -> list[Path]:
    with staged_folder(out, RUN_INDEX) as staging:
        shutil.copytree(report, staging, ignore=shutil.ignore_patterns(MANIFEST), dirs_exist_ok=True)
        (staging / "report.html").write_text(page, "utf-8", newline="\n")
        names = [*sorted(path.name for path in staging.iterdir()), CONFIG]
        write_index(
            staging, session, options, "study", {"corpora": found.corpora, "failures": found.problems}
        )
    return [out / name for name in names]
