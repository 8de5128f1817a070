"""Every paper whose experiment can be rerun. A paper's module loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from fsalgos.errors import InputError

if TYPE_CHECKING:
    from fsalgos.papers.paper import Paper

PAPERS = ("iqr", "position", "local-chi", "tfsidfp", "tdpig")
REPRODUCTION_FILES = ("claims.csv", "claims.md", "results.parquet", "measures.parquet", "terms.parquet")


def check_paper(name: str | None) -> str:
    if name is None or name not in PAPERS:
        problem = f"Unknown paper '{name}'." if name else "Name a paper."
        raise InputError(f"{problem} Choose from: {', '.join(PAPERS)}.")
    return name


def load_paper(name: str | None) -> "Paper":
    return import_module(f"fsalgos.papers.{check_paper(name).replace('-', '_')}").PAPER
