"""Sending the user's code to another process."""

import io
import sys
import threading
from types import FunctionType, ModuleType
from typing import Any, ForwardRef, TypeAliasType

import cloudpickle

from fsalgos.selectors.custom.origin import is_users_module

_pickling = threading.RLock()


def pickled_by_value(value: Any) -> bytes:
    """With all the user's code that it reaches, of which a worker may have no copy, or an older one."""
    with _pickling, io.BytesIO() as file:
        already = cloudpickle.list_registry_pickle_by_value()
        modules = [
            module
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType and module.__name__ == name and name not in already
            if is_users_module(module)
        ]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            _Pickler(file).dump(value)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    """Leaves the user's type hints behind, since they may name what a worker cannot import."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is ForwardRef:  # as in a dataclass's fields, where it holds all the module's globals
            return str, (value.__forward_arg__,)
        if type(value) is TypeAliasType and _is_users(value):
            return str, (value.__name__,)
        if type(value) is FunctionType and _is_users(value):
            value = _unannotated(value)
        return super().reducer_override(value)


def _is_users(value: Any) -> bool:
    home = sys.modules.get(value.__module__)
    return home is None or is_users_module(home)


def _unannotated(function: FunctionType) -> FunctionType:
    bare = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    for name in ("name", "qualname", "module", "doc", "defaults", "kwdefaults", "dict"):
        setattr(bare, f"__{name}__", getattr(function, f"__{name}__"))
    return bare
