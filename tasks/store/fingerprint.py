"""Digests of the code that a stage runs, for cache keys."""

import ast
import json
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

import xxhash

_OWN = ("fsalgos", "tasks")
# These run and record the work. Any other library is taken to shape results.
_MACHINERY = {"prefect", "mlflow", "filelock", "httpx", "loky", "platformdirs", "psutil", "rich"}
# Where the name to install is not the name to import. Finding that out takes a large part of a second.
_DISTRIBUTIONS = {"arff": "liac-arff", "sklearn": "scikit-learn", "Stemmer": "pystemmer", "yaml": "pyyaml"}
_SAMPLE = "sample.csv"  # a corpus, which only a wheel has among the code


def digest(*parts: Any) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(parts, sort_keys=True).encode())


@cache
def code_digest(*modules: str) -> str:
    """Covers the modules' source, all the source that they import, and their libraries' versions."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found:
            found[module], imports = _describe(module)
            waiting += imports
    return digest({module: mark for module, mark in found.items() if mark})


def whole_code_digest() -> str:
    root = Path(__file__).parents[2]
    paths = (path.relative_to(root) for package in _OWN for path in (root / package).rglob("*.py"))
    return code_digest(*sorted(".".join(p.with_suffix("").parts).removesuffix(".__init__") for p in paths))


@cache
def _describe(module: str) -> tuple[str, list[str]]:
    """A mark that changes when the module does, and the modules that it imports."""
    top = module.partition(".")[0]
    if top == "unicodedata":
        return unicodedata.unidata_version, []
    if top in _MACHINERY or top in sys.stdlib_module_names:
        return "", []
    if top not in _OWN and (version := _installed_version(top)):
        return version, []
    path = _source_file(module)
    if path is None:
        return "", []
    source = _content(path)
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    data = _data_digest(path.parent) if top in _OWN else ""
    return xxhash.xxh3_128_hexdigest(source) + data, list(_imports(ast.parse(source), package))


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        with suppress(ImportError):  # a relative import outside any package, which cannot run either
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{parent}.{alias.name}" for alias in node.names)
            yield from (name if _source_file(name) else parent for name in names)
    # Only statements can import, and they are a small part of the tree.
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for statement in getattr(node, block, ()):
            yield from _imports(statement, package)


def _source_file(module: str) -> Path | None:
    """Found without importing anything."""
    top, *inner = module.split(".")
    for place in _places(top):
        if place.is_dir():
            path = place.joinpath(*inner)
            candidates = [path / "__init__.py", path.with_suffix(".py")]
        else:
            candidates = [] if inner else [place]
        for candidate in candidates:
            if candidate.suffix == ".py" and candidate.is_file():
                return candidate
    return None


@cache
def _places(top: str) -> list[Path]:
    """A top-level package's folders, or a lone module's file."""
    if loaded := sys.modules.get(top):
        places = getattr(loaded, "__path__", None) or [getattr(loaded, "__file__", None)]
    else:
        spec = find_spec(top)
        places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return [Path(place) for place in places if place]


@cache
def _installed_version(top: str) -> str | None:
    """None for the user's own code, which changes without a new version."""
    if not any({"site-packages", "dist-packages"} & set(place.parts) for place in _places(top)):
        return None
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(_DISTRIBUTIONS.get(top, top))
    return " ".join(sorted(map(metadata.version, metadata.packages_distributions().get(top, []))))


@cache
def _data_digest(package: Path) -> str:
    """A package's other files, such as templates and word lists."""
    marks = {}
    for entry in package.glob("[!._]*"):
        if entry.suffix != ".py" and entry.name != _SAMPLE and not (entry / "__init__.py").exists():
            for path in filter(Path.is_file, [entry, *entry.rglob("[!.]*")]):
                if "__pycache__" not in path.parts:
                    marks[path.relative_to(package).as_posix()] = xxhash.xxh3_128_hexdigest(_content(path))
    return digest(marks)


def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")  # a checkout on Windows is the same code
