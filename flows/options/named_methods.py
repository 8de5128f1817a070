"""The selectors and classifiers that a run asks for, each under the name that its results bear."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from flows.options.declarations import CompareOptions
from fsalgos.classifiers.registry import parse_classifier
from fsalgos.classifiers.scikit_learn import estimator_method
from fsalgos.methods import Method, expand_sweep
from fsalgos.report.display_names import display_names
from fsalgos.selectors.registry import parse_selector


def names_shown(options: CompareOptions) -> dict[str, str]:
    methods = [*named_selectors(options.selectors), *named_classifiers(options.classifiers, options.seed)]
    return display_names(list(dict.fromkeys(methods)), list(options.names or ()))


def named_selectors(specs: list[str], terms: str | None = None) -> dict[str, Method]:
    return _numbered((spec, parse_selector(spec, terms)) for given in specs for spec in expand_sweep(given))


def named_classifiers(specs: list[Any], seed: int) -> dict[str, Method]:
    return _numbered(
        (spec, parse_classifier(spec))
        if isinstance(spec, str)
        else (type(spec).__name__, estimator_method(spec, seed))
        for given in specs
        for spec in (expand_sweep(given) if isinstance(given, str) else [given])
    )


def _numbered(methods: Iterable[tuple[str, Method]]) -> dict[str, Method]:
    """A name that comes again is told apart as `name#2`."""
    seen: Counter[str] = Counter()
    named = {}
    for name, method in methods:
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name}#{seen[name]}"] = method
    return named
