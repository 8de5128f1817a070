"""The ways in for a selector of the user's: two decorators, and objects given in place of a name."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any

from fsalgos.errors import InputError
from fsalgos.methods import Method
from fsalgos.selectors.custom.calling import UsersFilter, UsersSelector
from fsalgos.selectors.custom.scikit import ScikitSelector
from fsalgos.selectors.registry import is_built_in
from fsalgos.selectors.settings import with_terms_option
from fsalgos.selectors.user_registry import remember, users_selectors


def count_filter[Code](name: str) -> Callable[[Code], Code]:
    """Makes a selector of `score(t, *, option=default)`, which gets `Cells` and scores each term.

    >>> @count_filter("rate-gap")
    ... def rate_gap(t, *, power: float = 1.0):
    ...     return (t.tpr**power - t.fpr).max(axis=1)
    """
    return _defining(name, UsersFilter, nested=True)


def term_selector[Code](name: str, *, nested: bool = False) -> Callable[[Code], Code]:
    """Makes a selector of `choose(training, k, *, option=default)`, or of a scikit-learn selector.

    `choose` gets a `Training` and returns the positions of its terms, best first. Say `nested` if the terms
    for a budget always start those for a larger one: then one call serves all budgets.
    """
    return _defining(name, UsersSelector, nested)


def spec_of(selector: Any) -> Any:
    """The name for a decorated function or a scikit-learn selector. Call it inside `for_one_run`."""
    known = users_selectors()
    for name, method in known.items():
        if getattr(method.function, "code", None) is selector:
            return name
    if hasattr(selector, "built_on"):  # from `make_selector`
        method, defaults = selector.configured_method(), selector.built_on.options
        if not is_built_in(method.name):
            remember(selector.built_on)
        changed = (f"{name}={value}" for name, value in method.options.items() if value != defaults[name])
        return ":".join([method.name, *changed])
    if hasattr(selector, "get_support"):
        kind = type(selector).__name__
        name = next(name for n in count(1) if (name := f"{kind}-{n}" if n > 1 else kind) not in known)
        term_selector(name)(selector)
        return name
    if callable(selector) or hasattr(selector, "fit"):
        raise InputError(
            f"{getattr(selector, '__name__', type(selector).__name__)} is no selector. Give a name, a "
            "scikit-learn selector, or the latest function under @count_filter or @term_selector."
        )
    return selector


def _defining[Code](name: str, kind: type[UsersSelector], nested: bool) -> Callable[[Code], Code]:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]*", name):
        raise InputError('Name a selector with letters, digits and hyphens, as in @count_filter("mine").')
    if is_built_in(name):
        raise InputError(f"'{name}' is a built-in selector. Give yours another name.")

    def define(code: Code) -> Code:
        is_scikit = hasattr(code, "get_support")
        wrapped = (ScikitSelector if is_scikit else kind)(name, code)
        remember(with_terms_option(Method(name, wrapped, nested=nested, whole=is_scikit)))
        return code

    return define
