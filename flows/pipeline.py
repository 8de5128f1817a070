"""The wiring that all flows share: from ingest through split and select to evaluate."""

from collections.abc import Callable
from copy import copy
from itertools import product
from typing import Any

from flows.counting import Matrices
from flows.options.checks import plan_remarks
from flows.options.config_files import result_settings
from flows.options.declarations import ReproduceOptions, RunOptions
from flows.runtime.session import Session
from fsalgos.corpus.facts import describe_facts
from fsalgos.corpus.notes import describe_notes
from fsalgos.corpus.sample import sample_path
from fsalgos.corpus.survey import describe_boilerplate, describe_survey
from fsalgos.errors import InputError
from fsalgos.evaluation.folds import Fold
from fsalgos.memory import TooLarge, require_room, times_fitting
from fsalgos.methods import Method
from fsalgos.selectors.registry import ALL
from fsalgos.selectors.settings import SelectionSettings, terms_of
from fsalgos.selectors.steering import missing_terms, steer, with_lists_read
from tasks.evaluate import ClassifyJob, evaluate
from tasks.ingest import ingest
from tasks.select import SelectJob, select
from tasks.split import split
from tasks.store.artifacts import Artifact
from tasks.store.facts import IngestFacts
from tasks.store.references import FoldRef, MatrixRef, TermsRef, load_terms
from tasks.store.sweep import Sweep
from tasks.tracking.tracker import TrackedRun, Tracker

SAMPLE_NOTICE = "This is the built-in sample of model-written texts, not a corpus of yours."
_MOST_TERMS_PER_CHARACTER = 3


class Pipeline:
    def __init__(self, session: Session, options: RunOptions) -> None:
        self.session, self.options = session, options
        if isinstance(options, ReproduceOptions) and (options.group_column or options.time_column):
            raise InputError("A paper draws its own samples, so it takes no --group-column or --time-column.")
        self.is_sample = options.sources()[0].resolve() == sample_path().resolve()
        self.title = "the built-in sample" if self.is_sample else options.sources()[0].name
        self._ingested = session.submit(
            ingest, self.title, options.sources(), options.reading, session.workers
        )
        self.corpus: Artifact[IngestFacts] = session.result(self._ingested)
        self.facts = self.corpus.facts
        session.remark([SAMPLE_NOTICE] if self.is_sample else [])
        self.text = options.text_settings(self.facts["boilerplate"]["rules"])
        session.remark([line for notes in self.facts["notes"] for line in describe_notes(notes)])
        session.remark(describe_facts(self.facts) + describe_survey(self.facts) + plan_remarks(options))
        if options.strips_boilerplate:
            session.remark([describe_boilerplate(self.facts["boilerplate"], is_stripped=True)])
        self.matrices = Matrices(session, self._ingested, self.text)
        self._made_by: dict[Any, Any] = {}  # a split's future, for the graph

    def without_boilerplate(self) -> "Pipeline":
        """The same corpus and folds, as `--strip boilerplate` would read them."""
        other = copy(self)
        other.matrices = self.matrices.stripping(tuple(self.facts["boilerplate"]["rules"]))
        other.text = other.matrices.text
        return other

    def split(self, protocol: Callable[..., list[Fold]], **settings: Any) -> list[FoldRef]:
        label = protocol.__name__.replace("_", " ")
        future = self.session.submit(split, label, self.corpus, protocol, settings, after=[self._ingested])
        folds = self.session.result(future)
        self._made_by[folds] = future
        return [FoldRef(self.corpus, folds, number) for number in range(len(folds.facts["folds"]))]

    def require_room(self, name: str, method: Method, settings: SelectionSettings) -> None:
        """Refuse, before anything is counted, a method that needs more memory than there is."""
        if method.whole:
            memory, counting = self.session.room[0], steer(method, settings, self.text)[0]
            if not times_fitting(_MOST_TERMS_PER_CHARACTER * self.facts["characters"], memory):
                require_room(name, self.matrices.entries(counting), memory)

    def select_job(self, method: Method, settings: SelectionSettings, details: bool = False) -> SelectJob:
        counting, steered = steer(method, settings, self.text)
        self.require_room(method.name, method, settings)
        counts = self.matrices.counts(counting)
        if steered.include:
            missing = missing_terms(load_terms(counts.vocabulary), steered)
            self.session.remark([line for line in missing if line not in self.session.remarks])
        return SelectJob(method, steered, counts, self.view_of(method), details)

    def classify_job(self, method: Method, counts: MatrixRef, weighting: str) -> ClassifyJob | None:
        """None if the classifier reads a view of words, and the counts are of other terms."""
        if not method.view:
            return ClassifyJob(method, counts, weighting)
        view = self.view_of(method)
        return ClassifyJob(method, view, None) if view and view.vocabulary == counts.vocabulary else None

    def view_of(self, method: Method) -> MatrixRef | None:
        return self.matrices.of_words(method.view, method.options_of(method.view)) if method.view else None

    def select(self, label: str, job: SelectJob, fold: FoldRef, budgets: list[int]) -> Any:
        """A future of the terms for each budget. `all` has just one, with no limit."""
        after = [self.matrices.made_by[job.evidence or job.counts], self._made_by[fold.split]]
        limits = [None] if job.method.name == ALL else budgets
        future = self.session.submit(select, label, job, fold, limits, after=after)
        if job.method.whole and not self._fits_side_by_side(job.counts.entries):
            future.wait()
        return future

    def _evaluate(
        self, label: str, jobs: dict[str, ClassifyJob], fold: FoldRef, chosen: list[TermsRef], made: Any
    ) -> Any:
        """Where memory is short, evaluations take turns."""
        held = max(job.matrix.entries for job in jobs.values())
        if not self._fits_side_by_side(held):
            held = max(terms.entries() for terms in chosen) * self.facts["documents"] // fold.facts["train"]
            require_room(f"With its largest budget, {label}", held, self.session.room[0])
        future = self.session.submit(evaluate, label, jobs, fold, chosen, after=[made])
        if not self._fits_side_by_side(held):
            future.wait()
        return future

    def _fits_side_by_side(self, n_entries: int) -> bool:
        memory, at_once = self.session.room
        return times_fitting(n_entries, memory) >= at_once

    def sweep(
        self,
        folds: list[FoldRef],
        selectors: dict[str, Method],
        budgets: list[int],
        classifiers: dict[str, Method],
        weighting: str,
        settings: SelectionSettings,
    ) -> Sweep:
        """Every selector, budget and classifier on every fold. One that fails is noted and left out."""
        settings = with_lists_read(settings)
        sweep = Sweep(folds, {name: terms_of(method) for name, method in selectors.items()}, text=self.text)
        for name, method in selectors.items():
            self.require_room(name, method, settings)
        jobs = self._surviving(sweep, selectors, lambda method: self.select_job(method, settings))
        classifying: dict[str, dict[str, ClassifyJob]] = {name: {} for name in jobs}
        for (name, job), (classifier, method) in product(jobs.items(), classifiers.items()):
            if possible := self.classify_job(method, job.counts, weighting):
                classifying[name][classifier] = possible
            else:
                sweep.notes.setdefault(name, []).append(
                    f"Not scored with {classifier}, which reads words only."
                )
        jobs = {name: job for name, job in jobs.items() if classifying[name]}
        selections: dict[str, list[Any]] = {name: [] for name in jobs}
        for fold in folds:  # fold by fold, since selectors share a fold's count table
            for name, job in jobs.items():
                selections[name].append(
                    self.select(_label(name, fold, folds), job, fold, sorted(set(budgets)))
                )
        terms = _without_spare_budgets(self._surviving(sweep, selections, self.session.results))

        def submit_evaluations(name: str) -> list[Any]:
            return [
                self._evaluate(_label(name, fold, folds), classifying[name], fold, chosen, made)
                for fold, chosen, made in zip(folds, terms[name], selections[name], strict=True)
            ]

        # The longest tasks go first, so that no core idles at the end.
        longest_first = {name: name for name in sorted(terms, key=lambda name: not jobs[name].method.whole)}
        submitted = self._surviving(sweep, longest_first, submit_evaluations)
        evaluations = {name: submitted[name] for name in terms if name in submitted}
        sweep.predictions = self._surviving(sweep, evaluations, self.session.results)
        for name in sweep.predictions:
            sweep.terms[name], evidence = terms[name], jobs[name].evidence
            sweep.counts[name] = jobs[name].counts
            sweep.view_seconds[name] = sum(s.facts["seconds"] for s in evidence.shards) if evidence else 0.0
            if notes := view_notes(jobs[name]):
                sweep.notes.setdefault(name, []).extend(notes)
        return sweep

    def params(self) -> dict[str, Any]:
        return result_settings(self.options) | {
            "corpus": str(self.options.sources()[0]),
            "corpus_digest": self.facts["digest"],
            "documents": self.facts["documents"],
            "classes": ", ".join(self.facts["classes"]),
        }

    def track(self, command: str, runs: list[TrackedRun]) -> tuple[Tracker, list[str]]:
        return self.session.track(self.options.experiment, command, self.title, runs)

    def _surviving(
        self, sweep: Sweep, by_selector: dict[str, Any], step: Callable[[Any], Any]
    ) -> dict[str, Any]:
        results = {}
        for name, value in by_selector.items():
            try:
                results[name] = step(value)
            except TooLarge as error:
                sweep.failures[name] = str(error)
            except (InputError, OSError):
                raise  # not this selector's fault
            except Exception as error:
                sweep.failures[name] = describe_error(error)
        return results


def describe_error(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def view_notes(job: SelectJob) -> list[str]:
    remarks = job.evidence.remarks if job.evidence else {}
    return [f"{count:,} {what}." for what, count in remarks.items() if count]


def _label(selector: str, fold: FoldRef, folds: list[FoldRef]) -> str:
    return f"{selector}, fold {fold.number + 1}" if len(folds) > 1 else selector


def _without_spare_budgets(terms: dict[str, list[list[TermsRef]]]) -> dict[str, list[list[TermsRef]]]:
    """Budgets beyond the vocabulary collapse into the first of them."""
    every = [chosen for by_fold in terms.values() for by_k in by_fold for chosen in by_k]
    size = max((chosen.ranking.facts["candidates"] for chosen in every), default=0)
    last = min((chosen.k for chosen in every if chosen.k and chosen.k >= size), default=None)
    return {
        name: [[chosen for chosen in by_k if not (last and chosen.k and chosen.k > last)] for by_k in by_fold]
        for name, by_fold in terms.items()
    }
