"""Calling the user's code as a method: its own copy of the counts, and checks of its answer."""

import copy
import dis
import inspect
import pickle
import traceback
from dataclasses import replace
from typing import Any

import numpy as np

from fsalgos.selectors.custom.options import options_of
from fsalgos.selectors.custom.origin import describe_failure, describe_line, users_line
from fsalgos.selectors.ranking import select_top
from fsalgos.selectors.table import Cells
from fsalgos.selectors.training import Selection, Training


class SelectorError(ValueError):
    """The user's selector failed. Unlike an `InputError`, it does not stop the other selectors."""


class UsersSelector:
    """Wraps `code(training, k, **options)`, which returns the positions of terms or a `Selection`."""

    arguments: tuple[str, ...] = ("training", "k")

    def __init__(self, name: str, code: Any) -> None:
        self.name, self.code = name, code
        self.__doc__ = inspect.getdoc(code) or "Your own selector."
        self.__signature__ = inspect.Signature(self._options())

    def __call__(self, training: Training, k: int, **options: Any) -> Selection:
        # Other selectors share the fold's labels and table, which this one might change in place.
        own = copy.copy(training)
        own.labels, own.table = training.labels.copy(), copy.deepcopy(training.table)
        faults: list[str | None] = []

        def note_fault(*_: Any) -> None:
            if not faults:
                faults.append(users_line(traceback.walk_stack(inspect.currentframe())))

        try:
            with np.errstate(divide="call", invalid="call", over="call", call=note_fault):
                answer = self._ask(own, k, options)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise SelectorError(f"'{self.name}' raised {describe_failure(error)}") from error
        return self._checked(answer, training, k, faults[0] if faults else None)

    def __reduce__(self) -> tuple[Any, ...]:
        from fsalgos.selectors.custom.pickling import pickled_by_value

        return _arrived, (type(self), pickled_by_value(vars(self)))

    def _ask(self, training: Training, k: int, options: dict[str, Any]) -> Any:
        return self.code(training, k, **options)

    def _checked(self, answer: Any, training: Training, k: int, fault: str | None) -> Selection:
        is_whole = isinstance(answer, Selection)
        terms, n_terms = _array(answer.terms if is_whole else answer), training.n_terms
        if terms.ndim != 1 or (len(terms) and terms.dtype.kind not in "iu"):
            raise self._refusal(f"{_describe(answer)}. Return the positions of the chosen terms, best first")
        if len(np.unique(terms)) < len(terms) or ((terms < 0) | (terms >= n_terms)).any():
            raise self._refusal(f"positions that repeat or lie outside 0 to {n_terms - 1}")
        terms = terms[:k].astype(np.int64)
        if is_whole:
            return replace(answer, terms=terms, scores=self._scores(answer.scores, training, fault))
        scores = np.zeros(n_terms)
        scores[terms] = 1 / np.arange(1, len(terms) + 1)
        return Selection(terms, scores)

    def _scores(self, answer: Any, training: Training, fault: str | None) -> np.ndarray:
        scores, n_terms = _array(answer), training.n_terms
        if scores.shape not in ((n_terms,), (n_terms, 1)) or scores.dtype.kind not in "biuf":
            by_class = scores.shape == (n_terms, training.n_classes)
            raise self._refusal(
                f"{_describe(answer)}, not a number for each of the {n_terms:,} terms"
                + ". Combine the classes, as with .max(axis=1)" * by_class
            )
        scores = scores.astype(np.float64).ravel()
        if len(bad := np.flatnonzero(~np.isfinite(scores))):
            [example] = training.names(bad[:1])
            raise self._refusal(
                f"NaN or infinity for {len(bad):,} of {n_terms:,} terms, such as '{example}'"
                + (f". The first came from {fault}" if fault else "")
            )
        return scores

    def _refusal(self, what: str) -> SelectorError:
        where = ""
        if code := getattr(inspect.unwrap(self.code), "__code__", None):
            steps = (step for step in dis.get_instructions(code) if step.opname.startswith("RETURN_"))
            returns = {step.positions.lineno for step in steps if step.positions}
            line = returns.pop() if len(returns) == 1 else None
            where = f" at {describe_line(code.co_filename, line or code.co_firstlineno)}"
        return SelectorError(f"'{self.name}'{where} returned {what}.")

    def _options(self) -> list[inspect.Parameter]:
        return options_of(self.name, self.code, self.arguments)


class UsersFilter(UsersSelector):
    """Wraps `code(t, **options)`, which returns a score for each term."""

    arguments = ("t",)

    def _ask(self, training: Training, k: int, options: dict[str, Any]) -> Any:
        # All terms at once: in blocks, a sum over terms would be wrong without a sign.
        counts = training.table.counts.toarray().astype(np.float64, copy=False)
        sizes = training.table.class_sizes.astype(np.float64)[None, :]
        cells = Cells(slice(0, len(counts)), counts, counts.sum(axis=1)[:, None], sizes, float(sizes.sum()))
        return self.code(cells, **options)

    def _checked(self, answer: Any, training: Training, k: int, fault: str | None) -> Selection:
        return select_top(self._scores(answer, training, fault), k)


def _arrived(kind: type[UsersSelector], attributes: bytes) -> UsersSelector:
    """With the options as they were found, since the code travels without its annotations."""
    selector = kind.__new__(kind)
    vars(selector).update(pickle.loads(attributes))
    return selector


def _array(answer: Any) -> np.ndarray:
    try:
        return np.asarray(answer)
    except ValueError:  # rows of unequal length
        return np.asarray(None)


def _describe(answer: Any) -> str:
    if isinstance(answer, np.ndarray):
        return f"{answer.dtype} values in the shape {answer.shape}"
    return "None" if answer is None else f"a {type(answer).__name__}"
