"""A study's options: those of a comparison, and a list of corpora, each with any options of its own."""

import os
from collections import Counter
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, Self

from flows.options.declarations import CompareOptions
from fsalgos.corpus.options import ReadOptions
from fsalgos.errors import InputError
from fsalgos.features.text_options import TextOptions
from fsalgos.validation import option

# The selectors, budgets and classifiers stay the same, or the corpora could not be compared.
_OWN_OPTIONS = [
    *("corpus", "name", "test", "folds", "repeats", "min_df", "max_df"),
    *(f.name for kind in (ReadOptions, TextOptions) for f in fields(kind)),
]


def _as_entries(_: str, value: Any) -> list[dict[str, Any]] | None:
    if isinstance(value, str) and not Path(value).expanduser().exists():  # as typed into Prefect's form
        value = [part.strip() for part in value.split(",")]
    entries = []
    for item in value if isinstance(value, list | tuple) else [value]:
        given = item if isinstance(item, dict) else {"corpus": item}
        entry = {str(name).replace("-", "_"): own for name, own in given.items() if own is not None}
        if not isinstance(entry.get("corpus"), str | os.PathLike):
            raise InputError(f"Give each corpus as a path, or as options with `corpus: PATH`, not {item!r}.")
        if others := [name for name in entry if name not in _OWN_OPTIONS]:
            raise InputError(
                f"A corpus cannot have its own '{others[0]}'. It may: {', '.join(_OWN_OPTIONS)}."
            )
        entries.append(entry)
    return entries or None


def _own_options(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key != "name"}


@dataclass(frozen=True, kw_only=True)
class StudyOptions(CompareOptions):
    corpus: Annotated[list[str | dict[str, Any]] | None, _as_entries] = option(  # type: ignore[assignment]
        None, "files or folders of labelled documents", metavar="CORPORA", positional=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test:
            raise InputError("--test belongs to one corpus. Put it in that corpus's entry in --config.")
        if "all" not in self.selectors:  # the level that "terms needed" is measured against
            object.__setattr__(self, "selectors", [*self.selectors, "all"])

    def comparisons(self) -> dict[str, CompareOptions]:
        """By the corpus's name: its own, or its file's, with as much of its path as tells it apart."""
        entries = self._entries()
        if not entries:
            raise InputError("Name the corpora: files or folders of labelled documents.")
        stems = Counter(Path(entry["corpus"]).stem for entry in entries if "name" not in entry)
        named: dict[str, CompareOptions] = {}
        for entry in entries:
            path = Path(entry["corpus"])
            usual = path.stem if stems[path.stem] == 1 else f"{path.parent.name}-{path.name}"
            name = str(entry.get("name", usual))
            shared = self.values() | ({"folds": None, "repeats": None} if "test" in entry else {})
            if name in named:
                name = f"{name}-{len(named) + 1}"
            named[name] = CompareOptions.parse(shared | _own_options(entry))
        return named

    def sources(self) -> list[Path]:
        return [source for options in self.comparisons().values() for source in options.sources()]

    def named_files(self) -> list[tuple[str, Path]]:
        return [file for options in self.comparisons().values() for file in options.named_files()]

    def anchored(self, base: Path) -> Self:
        entries = []
        for entry in self._entries():
            own = _own_options(entry)
            absolute = CompareOptions.parse(own).anchored(base)
            entries.append(entry | {name: getattr(absolute, name) for name in own})
        return replace(super().anchored(base), corpus=list(entries))

    def _entries(self) -> list[dict[str, Any]]:
        return _as_entries("corpus", self.corpus or []) or []
