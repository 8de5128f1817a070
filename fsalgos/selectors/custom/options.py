"""The options of the user's function, from its signature."""

import inspect
import sys
from contextlib import suppress
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from fsalgos.errors import InputError
from fsalgos.validation import Between

_PLAIN = (bool, int, float, str)
_RESERVED = ("k", "terms", "random_state")


def options_of(name: str, code: Any, arguments: tuple[str, ...]) -> list[inspect.Parameter]:
    """The parameters after `arguments` that have a plain default. Any other keeps its default."""
    signature = _signature(code)
    try:
        given = signature.bind(*arguments).arguments
    except TypeError:
        raise InputError(
            f"'{name}' must take ({', '.join(arguments)}), and then only options with defaults."
        ) from None
    options = [
        p.replace(kind=p.KEYWORD_ONLY, annotation=_allowed(p.annotation, p.default))
        for p in signature.parameters.values()
        if p.name not in given and (p.default is None or isinstance(p.default, _PLAIN))
    ]
    if taken := [p.name for p in options if p.name in _RESERVED]:
        raise InputError(f"Every selector has the option '{taken[0]}'. Rename that of '{name}'.")
    return options


def _signature(code: Any) -> inspect.Signature:
    with suppress(Exception):  # annotations may name what only a type checker imports
        return inspect.signature(code, eval_str=True)
    if sys.version_info >= (3, 14):  # which evaluates them only now, quoted or not
        from annotationlib import Format

        return inspect.signature(code, annotation_format=Format.FORWARDREF)
    return inspect.signature(code)


def _allowed(annotation: Any, default: Any) -> Any:
    """An annotation that `check_value` understands. Failing the user's own, the default decides."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        is_rule = len(parts) == 2 and (isinstance(parts[1], Between) or callable(parts[1]))
        return annotation if is_rule else _allowed(parts[0], default)
    kinds = [kind for kind in parts or [annotation] if kind is not NoneType]
    if len(kinds) == 1 and kinds[0] in _PLAIN:
        return kinds[0] | None if NoneType in parts else annotation
    if origin is Literal and all(isinstance(kind, str) and kind.islower() for kind in kinds):
        return annotation
    return type(default) if type(default) in (bool, float, str) else Annotated[Any, _number_or_text]


def _number_or_text(name: str, value: Any) -> Any:
    for kind in (int, float) if isinstance(value, str) else ():
        with suppress(ValueError):
            return kind(value)
    return value
